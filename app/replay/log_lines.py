"""A moment as a line of a recording's log, and back. A damaged line raises one of DAMAGE."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from typing import Any

from ...basics.ending import Ending
from ...basics.side import ROWS, Side, State
from ...basics.tap import Tap
from ...bot.loop import Turn
from ...bot.rounds import RoundResult
from ...datasets.recording import LogLine, NoPicture
from ...perception.boxes import CLASS_NAMES, Box
from ...perception.grid import Grid
from ...perception.reading import Reading, Screen, read_screen
from ...perception.watcher import Sight
from .moments import Moment, area_of

DAMAGE = LookupError, TypeError, ValueError, AttributeError, ArithmeticError
LARGEST_NUMBER = 1e10
"""Beyond any clock's seconds."""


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
            line |= {"grid": [round(value, 1) for value in astuple(grid)], "lift": round(moment.lift or 0, 2)}
        if moment.lost_taps:
            line["lost_taps"] = moment.lost_taps
    if tap := moment.tap:
        line["tap"] = {"side": tap.side, "point": tap.point, "hold_s": tap.hold_s, "state": moment.tap_state}
    if tally := moment.ended:
        line["ended"] = {"score": tally.score, "end": tally.end, "chops_per_s": round(tally.chops_per_s, 2)}
    return line | ({"held": True} if moment.held else {})


def turn_of(line: LogLine) -> Turn:
    """What the pilot was given, and the tap that it chose."""
    sight = tap = None
    if seen := line.get("sight"):
        # A class that a later detector may add decides nothing here.
        boxes, doubt = [_box(row) for row in seen["boxes"] if row[0] in CLASS_NAMES], str(seen["doubt"])
        reading = read_screen(boxes, _box(seen["trunk"])) if boxes else Reading(Screen.OTHER, [], doubt)
        score, timer = _optional(int, seen.get("score")), _optional(_number, seen.get("timer"))
        reading = replace(reading, screen=Screen(seen["screen"]), doubt=doubt, score=score, timer=timer)
        sight = Sight(reading, _number(seen["t"]), bool(seen["changed"]), bool(seen["after_taps"]))
    if sent := line.get("tap"):
        x, y = map(_number, sent["point"])
        tap = Tap((x, y), _optional(Side, sent["side"]), _number(sent["hold_s"]))
    return Turn(_number(line["t"]), None, sight, None, tap, _number(line["work_ms"]) / 1000, bool(line.get("held")))


def moment_of(line: LogLine, turn: Turn, before: Moment) -> Moment:
    """What the bot believed at the time, whatever it would make of the same sights today."""
    moment = replace(before, time_s=turn.time_s, sight=turn.sight, tap=turn.tap, work_s=turn.work_s, ended=None)
    moment = replace(moment, tap_state=_optional(_state, line["tap"].get("state")) if turn.tap else None)
    if ended := line.get("ended"):
        rate = _number(ended.get("chops_per_s", 0))
        moment = replace(moment, ended=RoundResult(int(ended["score"]), Ending(ended["end"]), rate))
    if turn.sight is None:
        return replace(moment, in_flight=before.in_flight + (turn.tap is not None))
    reading = turn.sight.reading
    grid = Grid(*map(_number, line["grid"])) if "grid" in line else reading.grid if reading.figure else None
    if grid and grid.row_height < 1:
        raise ValueError(grid)
    return replace(
        moment,
        game_area=area_of(reading),
        grid=grid,
        state=_optional(_state, line["state"]),
        lift=_optional(_number, line.get("lift")),
        chance_of_right=_optional(_number, line["chance_of_right"]),
        chops=int(line["chops"]),
        in_flight=int(line["in_flight"]),
        lost_taps=int(line.get("lost_taps", 0)),
        stored=_optional(NoPicture, line.get("no_picture")),
    )


def _optional[Value](kind: Callable[[Any], Value], value: object) -> Value | None:
    return None if value is None else kind(value)


def _number(value: float) -> float:
    if not abs(value) < LARGEST_NUMBER:
        raise ValueError(value)
    return float(value)


def _box(row: Sequence[Any]) -> Box:
    return Box.of_row([row[0], *map(_number, row[1:])])


def _state(values: Sequence[int]) -> State:
    if len(values) != ROWS or not set(values) <= {-1, 0, 1}:
        raise ValueError(values)
    return tuple(map(int, values))
