"""Switches off each of the tracker's special rules in turn, and shows what is lost. Without pixels.

python benchmarks/tracker_rules.py [NAME...]
"""

import sys
from dataclasses import replace

from common import heading, row

# isort: split
from blind_game import BlindGame, Link, hostile_link

from timbertap.bot.pace import Pace
from timbertap.perception.tracking.tuning import TUNING

OFF = {
    "cut_unseen": 0,
    "early_cost": 0,
    "lossy_margin": TUNING.margin,
    "bound_cost": 0,
    "falling_cost": 0,
    "moving_cost": 0,
    "overdue_cost": 0,
    "impatient_at": 1e9,
    "opening_taps": 0,
}
LINKS, CHOPS = 16, 400


def measure() -> list[str]:
    """The rules serve games with no counter, so none has one."""
    cells = []
    for links, pace in (
        (map(hostile_link, range(LINKS)), Pace.CAREFUL),
        ([Link()] * 4, Pace.CAREFUL),
        ([Link(0.1)] * 10, Pace.FLAT_OUT),
    ):
        games = [BlindGame(replace(link, counter=0), seed, pace).play(CHOPS) for seed, link in enumerate(links)]
        rate = sum(game.score for game in games) / sum(game.played_s for game in games)
        cells.append(f"{rate:.1f}, {sum(bool(game.end) for game in games)} died")
    return cells


if __name__ == "__main__":
    heading("Off", "Bad links", "Careful, 30 ms", "Flat out, 100 ms")
    row("Nothing", *measure())
    for name in sys.argv[1:] or OFF:
        usual = getattr(TUNING, name)
        vars(TUNING)[name] = OFF[name]
        row(name, *measure())
        vars(TUNING)[name] = usual
