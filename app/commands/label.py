"""`timbertap label`."""

import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from ... import weights
from ...basics.errors import InputError
from ..terminal import messages, print_json, progress_bar, results
from . import options

label = typer.Typer(help="Label frames, to retrain the detector on them.", no_args_is_help=True)

Source = Annotated[Path, typer.Argument(metavar="SOURCE")]
DatasetFolder = Annotated[Path, typer.Argument(metavar="DATASET")]
Into = Annotated[Path, typer.Option(metavar="DATASET", help="A dataset's folder. A new one is made.")]


@label.command()
def add(source: Source, into: Into, detector: options.DetectorFile = None) -> None:
    """Take in a recording, a video or pictures.

    Near-duplicates are dropped, and the detector draws the first boxes.

    Example: timbertap label add my-run --into my-frames
    """
    from ...datasets.labels.store import Dataset
    from ...perception.detector import Detector
    from ...policy.actor import Actor
    from ..labeling.adding import Adder
    from ..replay.replays import Replay

    replay = Replay(Detector(detector or weights.DETECTOR), Actor.load(weights.POLICY), messages.print)
    moments = replay.watched(source)
    adder = Adder(Dataset(into, create=True))
    with progress_bar("Frames", None) as progress:
        for moment in moments:
            adder(moment)
            progress(adder.counts.total(), f"{adder.counts['added']} added")
    left_out = "".join(f", {count} {why}" for why, count in adder.counts.items() if why != "added")
    results.print(f"{adder.counts['added']} frames added{left_out}. Review them by: timbertap label serve {into}")


@label.command()
def serve(
    dataset: DatasetFolder,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    detector: options.DetectorFile = None,
) -> None:
    """Correct and accept boxes in a browser.

    Example: timbertap label serve my-frames
    """
    from ...datasets.labels.store import Dataset
    from ...perception.detector import Detector
    from ..labeling.server import LOOPBACK, open_server

    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} is not free: give another --port, or leave it out.") from error
    with listener, open_server(Dataset(dataset), Detector(detector or weights.DETECTOR), listener.fileno()) as server:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        messages.print(f"Labeling at {address} until Ctrl-C. Every edit is saved at once.")
        if browser and messages.is_terminal:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


@label.command()
def check(dataset: DatasetFolder, as_json: options.Json = False, detector: options.DetectorFile = None) -> None:
    """List likely mistakes.

    It goes by the game's rules, by geometry, and by what the detector sees.

    Example: timbertap label check my-frames
    """
    from ...datasets.labels.checks import problems_of
    from ...datasets.labels.meaning import detected
    from ...datasets.labels.store import Dataset
    from ...perception.detector import Detector

    store, model = Dataset(dataset), Detector(detector or weights.DETECTOR)
    labels, problems = store.labels(), []
    with progress_bar("Checking", len(labels)) as progress:
        for number, each in enumerate(labels, 1):
            try:
                found = problems_of(each, detected(model, store.frame_of(each), each))
            except InputError as error:
                found = [str(error)]
            problems += [{"frame": number, "id": each.id, "name": each.origin.name, "problem": text} for text in found]
            progress(number, "")
    boxes = sum(len(each.boxes) for each in labels)
    if as_json:
        print_json(
            {
                "images": len(labels),
                "boxes": boxes,
                "reviewed": sum(each.reviewed for each in labels),
                "problems": problems,
            }
        )
        return
    for problem in problems:
        results.print("Frame {frame} ({name}): {problem}".format(**problem))
    hint = " On the page of `timbertap label serve`, P steps through them." if problems else ""
    results.print(f"{len(labels)} frames, {boxes} boxes, {len(problems)} likely mistakes.{hint}")


@label.command("import")
def import_(
    source: Source,
    into: Into,
    rules: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="THEIRS=OURS", help="THEIRS is a name, an id or *. OURS may be skip."),
    ] = None,
) -> None:
    """Take in pictures with YOLO, COCO or Pascal VOC labels.

    Example: timbertap label import export --into my-frames --class obstacle=branch --class "*=skip"
    """
    from ...datasets.labels.importing import import_frames, map_classes
    from ...datasets.labels.layouts import read_export
    from ...datasets.labels.store import Dataset

    export = read_export(source)
    mapping, frames, boxes, unreviewed = map_classes(export, rules or []), 0, 0, 0
    with progress_bar("Importing", len(export.frames)) as progress:
        for number, each in enumerate(
            import_frames(export, mapping, source, Dataset(into, create=True), messages.print), 1
        ):
            if each:
                frames, boxes, unreviewed = frames + 1, boxes + len(each.boxes), unreviewed + (not each.reviewed)
            progress(number, "")
    results.print(f"Imported {frames} pictures and {boxes} boxes into {into}.")
    if unreviewed:
        results.print(f"{unreviewed} of them had no labels, and are unreviewed.")
    for what, count in (+export.skipped).items():
        results.print(f"Skipped {count} {what}.")


@label.command()
def export(
    dataset: DatasetFolder,
    form: Annotated[Literal["yolo", "coco", "voc"], typer.Option("--format", help="voc is Pascal VOC.")],
    out: options.Out,
) -> None:
    """Write the reviewed frames for another tool.

    Example: timbertap label export my-frames --format yolo --out my-export
    """
    from ...datasets.labels.exporting import export_labels
    from ...datasets.labels.store import Dataset

    store = Dataset(dataset)
    labels, unreviewed = store.reviewed()
    export_labels(store, labels, form, out)
    results.print(f"Wrote {len(labels)} pictures and {sum(len(each.boxes) for each in labels)} boxes to {out}.")
    if unreviewed:
        results.print(f"Skipped {unreviewed} unreviewed frames.")
