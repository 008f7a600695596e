"""Measures how often the detector finds and invents branches, zone by zone, against the built-in game's truth.

The ratios are what perception/tracking/tuning.py calls seen and unseen.
"""

from collections import Counter

from common import heading, row

# isort: split
from blind_game import ScriptedPolicy

from timbertap import weights
from timbertap.basics.frame import Frame
from timbertap.basics.side import Side
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import Renderer
from timbertap.games.timberman.themes import THEMES
from timbertap.perception.detector import Detector
from timbertap.perception.survey import Survey
from timbertap.perception.tracking.tuning import TUNING as T
from timbertap.perception.watcher import Watcher

TICKS, BURST_TICKS, PAUSE_TICKS = 1500, 60, 40


def main() -> None:
    detector, counts = Detector(weights.DETECTOR), Counter[tuple[str, bool, bool]]()
    for seed in range(len(THEMES)):
        machine, renderer, watcher, survey = Machine(seed, drain=0), Renderer(), Watcher(detector), None
        for tick in range(TICKS):
            if survey and survey.done:
                is_due = tick % (PAUSE_TICKS + BURST_TICKS) >= PAUSE_TICKS and tick % 3 == 0
            else:  # As in play, chops come one at a time until the rows have been measured.
                is_due = tick > 0 and tick % PAUSE_TICKS == 0
            if is_due:
                machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
            truth = machine.tick()
            reading = watcher.look(Frame(renderer.pixels(truth, (450, 800)), truth.time_s)).reading
            if not (reading.trunk and reading.player):
                continue
            survey = survey or Survey(reading.trunk, reading)
            if not survey.done:
                if tick % PAUSE_TICKS == PAUSE_TICKS - 1:
                    survey.add(reading)
                continue
            found = survey.measurements(reading)
            for index, branch in enumerate(truth.rows):
                height = index + truth.lift
                low = "debris" if truth.chops else "settled"
                zone = low if height < T.debris_height else "clear" if height <= survey.clear_height else "hud"
                for side in Side if height < survey.clear_height + T.hud_rows else ():
                    seen = any(each.side == side and abs(each.height - height) < T.on_line for each in found)
                    counts[zone, branch == side, seen] += 1
    heading("Zone", "Branches", "Found", "Invented", "Seen: measured, used", "Unseen: measured, used")
    for zone in ("clear", "hud", "debris", "settled"):
        # One more of each, so that a zone with no error gives a bound.
        (found, branches), (invented, _) = (
            (
                (counts[zone, there, True] + 1) / (total := counts[zone, there, True] + counts[zone, there, False] + 2),
                total,
            )
            for there in (True, False)
        )
        seen, unseen = getattr(T, f"{zone}_seen", T.debris_seen), getattr(T, f"{zone}_unseen")
        ratios = f"{found / invented:.0f}, {seen}", f"{(1 - found) / (1 - invented):.3f}, {unseen}"
        row(zone, branches - 2, f"{found:.1%}", f"{invented:.2%}", *ratios)


if __name__ == "__main__":
    main()
