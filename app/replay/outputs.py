"""What a replay gives: a summary, JSON Lines, an annotated video and the report."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ... import weights
from ...basics.errors import InputError, Stopped
from ...perception.detector import Detector
from ...policy.actor import Actor
from ..terminal import messages, progress_bar, results
from .account import Account, Entry
from .annotated_video import annotated_video
from .inputs import Input, inputs_of
from .moments import Moment
from .replays import Replay
from .report.digest import Digest
from .report.page import write_report

_READER_LEFT = errno.EPIPE, errno.EINVAL
"""The second is how Windows says it."""


def run_replay(
    paths: list[Path],
    stills: bool,
    report: Path | None,
    video: Path | None,
    as_json: bool,
    detector: Path | None,
    policy: Path | None,
) -> None:
    inputs, files = inputs_of(paths), list(filter(None, (video, report)))
    if video and video.resolve() in {each.path.resolve() for each in inputs}:
        raise InputError(f"{video} is among the inputs: give --video another name.")
    replay = Replay(
        Detector(detector or weights.DETECTOR),
        Actor.load(policy or weights.POLICY),
        messages.print,
        stills,
        pictures=bool(files),
        new_detector=detector is not None,
        new_policy=policy is not None,
    )
    account, digest = Account(is_trial=bool(detector or policy)), Digest() if report else None
    counts = [each.count_frames() for each in inputs]
    with ExitStack() as stack:
        film = stack.enter_context(annotated_video(video)) if video else None
        progress = stack.enter_context(progress_bar("Frames", None if None in counts else sum(filter(None, counts))))
        for entry in _entries(replay, inputs, account):
            for observer in filter(None, (digest, film)):
                observer(entry)
            if as_json and entry.moment.sight and not _printed(json.dumps(_json_line(entry.moment))) and not files:
                raise Stopped
            progress(account.frames, "")
    if report and digest:
        write_report(report, _title(paths), digest.finish(account))
    (messages if as_json else results).print("\n".join(account.lines()))
    for written in files:
        messages.print(f"Wrote {written}")


def _entries(replay: Replay, inputs: list[Input], account: Account) -> Iterator[Entry]:
    for source in inputs:
        try:
            reel = replay.open(source)
            account.begin(reel)
            yield from map(account.enter, reel.moments)
        except InputError as error:
            if not source.is_optional or (source is inputs[-1] and not account.frames):
                raise
            replay.complain(str(error))


def _title(paths: list[Path]) -> str:
    names = [path.resolve().name for path in paths]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"


def _printed(text: str) -> bool:
    """False when the reader has just left, as `head` does. What follows is thrown away."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in _READER_LEFT:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def _json_line(moment: Moment) -> dict[str, object]:
    assert moment.sight
    line: dict[str, object] = {
        "file": str(moment.file),
        "screen": moment.screen,
        "player": moment.sight.reading.player,
        "state": moment.state,
        "action": moment.action.label if moment.action else None,
        "score": moment.sight.reading.score,
        "timer": moment.sight.reading.timer,
    }
    if moment.index is not None:
        line |= {"frame": moment.index, "time_s": round(moment.time_s, 4)}
        line |= {"chops": moment.chops, "estimated": moment.is_estimate, "raw_state": moment.raw_state}
        line["tap"] = moment.tap and (moment.tap.side.label if moment.tap.side else "play")
    return line | ({"differs": moment.trial.words} if moment.trial else {})
