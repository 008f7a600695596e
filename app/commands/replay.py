"""`timbertap replay`."""

from pathlib import Path
from typing import Annotated

import typer

from . import options


def replay(
    paths: options.InputPaths,
    stills: Annotated[bool, typer.Option("--stills", help="Read each frame on its own, without the tracker.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", callback=options.ending_in(".html", ".htm"), help="Write a page to scrub through."
        ),
    ] = None,
    video: Annotated[
        Path | None,
        typer.Option(metavar="FILE.mp4", callback=options.ending_in(".mp4"), help="Write a video with boxes and grid."),
    ] = None,
    as_json: options.Json = False,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Show what the bot makes of a recording, a video or pictures. Taps nothing.

    Example: timbertap replay my-run --report my-run.html
    """
    from ..replay.outputs import run_replay

    run_replay(paths, stills, report, video, as_json, detector, policy)
