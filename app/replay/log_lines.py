"""A moment as a line of a recording's log, and the loop's turn back from such a line."""

from dataclasses import astuple, replace

from ...basics.frame import Area, Frame
from ...basics.side import Side
from ...basics.tap import Tap
from ...bot.loop import Turn
from ...datasets.recording import LogLine
from ...perception.boxes import Box
from ...perception.reading import Reading, Screen, read_screen
from ...perception.watcher import Sight
from .moments import Moment


def line_of(moment: Moment) -> LogLine:
    line: LogLine = {"t": moment.time_s, "work_ms": round(moment.work_s * 1000, 2)}
    if sight := moment.sight:
        reading = sight.reading
        line["sight"] = {
            "t": sight.time_s,
            "changed": sight.changed,
            "after_taps": sight.after_taps,
            "screen": reading.screen,
            "doubt": reading.doubt,
            "trunk": reading.trunk.as_row() if reading.trunk else None,
            # Away from the game, even boxes would say something of what else is on the screen.
            "boxes": [box.as_row() for box in reading.boxes if reading.figure],
            "score": reading.score,
            "timer": reading.timer,
        }
        line |= {"raw": moment.raw_state, "state": moment.state, "chops": moment.chops, "in_flight": moment.in_flight}
        line["chance_of_right"] = moment.chance_of_right and round(moment.chance_of_right, 4)
        if grid := moment.grid:
            line |= {"grid": [round(value, 1) for value in astuple(grid)], "lift": round(moment.lift, 2)}
    if tap := moment.tap:
        line["tap"] = {"side": tap.side, "point": tap.point, "hold_s": tap.hold_s, "state": moment.tap_state}
    if tally := moment.ended:
        line["ended"] = {"score": tally.score, "end": tally.end, "chops_per_s": round(tally.chops_per_s, 2)}
    return line | ({"held": True} if moment.held else {})


def turn_of(line: LogLine, frame: Frame | None) -> Turn:
    sight = tap = None
    if seen := line.get("sight"):
        boxes = [Box.of_row(row) for row in seen["boxes"]]
        reading = read_screen(boxes, Box.of_row(seen["trunk"])) if boxes else Reading(Screen.OTHER, [], seen["doubt"])
        reading = replace(reading, screen=Screen(seen["screen"]), doubt=seen["doubt"])
        reading = replace(reading, score=seen.get("score"), timer=seen.get("timer"))
        sight = Sight(reading, seen["t"], seen["changed"], seen["after_taps"])
    if sent := line.get("tap"):
        tap = Tap(tuple(sent["point"]), Side(sent["side"]) if sent["side"] else None, sent["hold_s"])
    area = Area(*line["picture"]["area"]) if "picture" in line else None
    return Turn(line["t"], frame, sight, area, tap, line["work_ms"] / 1000, line.get("held", False))
