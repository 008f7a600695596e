"""One frame as the page takes it."""

from collections.abc import Iterable
from typing import Any

from ....basics.frame import Area
from ....datasets.recording import NoPicture
from ....perception.boxes import Box
from ....perception.reading import Screen
from ..account import Entry
from ..round_story import SentTap

type Json = dict[str, Any]

LONG_SIDE = 480
"""The page's units for a picture and all that is drawn on it."""

_WHY_NO_PICTURE = {
    NoPicture.UNASKED: "No pixels are stored without --record.",
    NoPicture.COVERED: "No picture was stored, as something covered the game at about this time.",
    NoPicture.UNCHECKED: "No picture was stored, as the run ended before a cover could have been noticed.",
    NoPicture.BEHIND: "No picture was stored, as the disk had fallen behind.",
}


def described(entry: Entry, area: Area | None) -> Json:
    """`area` is what its picture shows."""
    moment = entry.moment
    assert moment.sight and moment.file
    reading, trial = moment.sight.reading, moment.trial
    frame: Json = {
        "number": entry.number,
        "t": round(entry.time_s, 3),
        "name": moment.file.name or moment.file.resolve().name,
        "index": moment.index,
        "isStill": entry.is_still,
        "screen": reading.screen,
        "reason": reading.doubt,
        "doubt": entry.doubt,
        "raw": moment.raw_state,
        "state": moment.state,
        "falling": moment.falling,
        "right": moment.chance_of_right and round(moment.chance_of_right, 3),
        "score": reading.score,
        "timer": reading.timer,
        "chops": moment.chops,
        "isEstimate": moment.is_estimate,
        "inFlight": moment.in_flight,
        "taps": entry.taps,
    }
    if area is None:
        away = "A recording stores no picture while the game is not recognised."
        reason = away if moment.screen is Screen.OTHER else "The recording lacks this picture."
        frame["noPicture"] = _WHY_NO_PICTURE[moment.stored] if isinstance(moment.stored, NoPicture) else reason
    area = area or moment.game_area or Area(0, 0, 272, LONG_SIDE)
    scale = LONG_SIDE / max(area.width, area.height, 1)

    def rows(boxes: Iterable[Box]) -> list[list[object]]:
        placed = (box.seen_from(area, scale) for box in boxes)
        return [[box.kind.label, *map(round, box[1:5]), round(100 * box.confidence)] for box in placed]

    frame |= {"size": [round(side * scale, 1) for side in area[2:]], "boxes": rows(reading.boxes)}
    if grid := moment.grid:
        place = grid.x - area.left, grid.row6_y - area.top, grid.row_height
        frame["grid"] = [round(value * scale, 1) for value in place]
    if trial:
        boxes = [] if trial.reading is reading else rows(trial.reading.boxes)
        action = trial.action and trial.action.label
        frame["trial"] = {"words": trial.words, "state": trial.state, "action": action, "boxes": boxes}
    return frame


def described_tap(tap: SentTap) -> Json:
    delay_ms = None if tap.delay_s is None else round(tap.delay_s * 1000)
    place = {"t": round(tap.time_s, 3), "side": tap.side.label, "state": tap.state}
    return place | {"delayMs": delay_ms, "isLost": tap.is_lost, "isFatal": tap.is_fatal}
