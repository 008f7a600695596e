"""What a replay gives: a summary, JSON Lines, an annotated video and the report."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ... import weights
from ...basics.errors import InputError
from ...basics.files import MAKERS_MARK, replacing
from ...basics.frame import Area
from ...datasets.media.reading import files_of, is_picture
from ...datasets.media.writing import VideoWriter
from ...datasets.recording import is_recording
from ...perception.detector import Detector
from ...perception.lens import Lens
from ...perception.reading import Screen
from ...policy.actor import Actor
from ..terminal import messages, progress_bar, results
from .annotation import PANEL_WIDTH, annotated
from .moments import Moment
from .replays import Replay
from .report.digest import Digest
from .report.page import write_report

VIDEO_SIZE = (360, 640)
DIFFERENCES_LISTED = 50


def run_replay(
    paths: list[Path],
    stills: bool,
    report: Path | None,
    video: Path | None,
    as_json: bool,
    detector: Path | None,
    policy: Path | None,
) -> None:
    files = [file for path in paths for file in ([path] if is_recording(path) else files_of(path))]
    _check_video(video, files)
    replay = Replay(
        Detector(detector or weights.DETECTOR),
        Actor.load(policy or weights.POLICY),
        messages.print,
        stills,
        new_detector=detector is not None,
        new_policy=policy is not None,
    )
    summary, digest = _Summary(replay), Digest() if report else None
    with ExitStack() as stack:
        film = stack.enter_context(_annotated_video(video)) if video else None
        progress = stack.enter_context(progress_bar("Frames", len(files) if all(map(is_picture, files)) else None))
        for path in paths:
            for moment in replay.moments(path, pictures=bool(report or video)):
                for observer in filter(None, (summary, digest, film)):
                    observer(moment)
                if as_json and moment.sight:
                    print(json.dumps(_json_line(moment, replay.difference)))
                progress(summary.screens.total(), "")
    summary.show(messages.print if as_json else results.print)
    if report and digest:
        write_report(report, ", ".join(path.resolve().name for path in paths), digest.finish(replay.rounds))
    for written in filter(None, (video, report)):
        messages.print(f"Wrote {written}")


def _check_video(video: Path | None, inputs: list[Path]) -> None:
    # A recording's own videos lie directly in its folder.
    if video and video.exists() and {video.resolve(), video.resolve().parent} & {file.resolve() for file in inputs}:
        raise InputError(f"{video} is among the inputs: give --video another name.")


def _json_line(moment: Moment, difference: str) -> dict[str, object]:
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
        line |= {"frame": moment.index, "time_s": round(moment.time_s, 4), "chops": moment.chops}
        line |= {
            "raw_state": moment.raw_state,
            "tap": moment.tap and (moment.tap.side.label if moment.tap.side else "play"),
        }
    return line | ({"differs": difference} if difference else {})


class _Summary:
    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.screens: Counter[Screen] = Counter()
        self._misread = self._different = 0
        self._differences: list[str] = []
        self._last: Moment | None = None

    def __call__(self, moment: Moment) -> None:
        if moment.screen is None:
            return
        self._last = moment
        self.screens[moment.screen] += 1
        self._misread += moment.misread
        if self._replay.difference:
            self._different += 1
            if len(self._differences) < DIFFERENCES_LISTED:
                self._differences.append(f"  frame {moment.index}: {self._replay.difference}")

    def show(self, say: Callable[[str], None]) -> None:
        replay, screens, last = self._replay, self.screens, self._last
        say(f"{screens.total()} frames: " + ", ".join(f"{screens[screen]} {screen}" for screen in Screen) + ".")
        if screens.total() == 1 and last and last.sight:
            told = (
                f"Rows, top first: {list(last.state)}. Tap {last.action.label}." if last.state and last.action else ""
            )
            say(told or f"No tap: {last.sight.reading.doubt}.")
        for number, tally in enumerate(replay.rounds, 1):
            say(f"Round {number}: {tally.score} chops at {tally.chops_per_s:.1f} a second, end: {tally.end}.")
        if self._misread > 0.05 * screens[Screen.PLAY] and not replay.stills:
            say(f"{self._misread} frames do not follow from those before. If they are far apart, use --stills.")
        if replay.taps:
            verdict = f"{replay.unreproduced_taps} decisions differ" if replay.unreproduced_taps else "all reproduced"
            say(f"{replay.taps} recorded taps: {verdict}.")
            if replay.new_detector or replay.new_policy:
                say(f"With these weights, {self._different} frames differ. --json marks every one.")
                for difference in self._differences:
                    say(difference)


@contextmanager
def _annotated_video(path: Path) -> Iterator[Callable[[Moment], None]]:
    width, height = VIDEO_SIZE
    played_s, last_s = 0.0, None

    def film(moment: Moment) -> None:
        nonlocal played_s, last_s
        if moment.frame is None:
            return
        played_s += min(0.5, max(0.0, moment.time_s - (moment.time_s if last_s is None else last_s)))
        last_s, game = moment.time_s, moment.game_area or moment.frame.area
        lens = Lens.fitting(game, VIDEO_SIZE)
        picture = lens.view(moment.frame.cropped(game if moment.grid else Area(0, 0, 0, 0)))
        writer.write(annotated(picture, lens.area, moment), played_s)

    with replacing(path) as partial:
        writer = VideoWriter(partial, (width + PANEL_WIDTH, height), MAKERS_MARK)
        try:
            yield film
        finally:
            writer.close()
