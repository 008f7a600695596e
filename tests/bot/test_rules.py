"""Games with adjacent branches, which kill by one row alone."""

from dataclasses import replace
from random import Random

import pytest
from blind_game import Link, play_blind
from footage import SIZE

from timbertap.app.play.bench import Bench
from timbertap.app.play.memories import load_memories, save_memories
from timbertap.basics.ending import Ending
from timbertap.bot.loop import Loop
from timbertap.bot.memory import Memory
from timbertap.bot.pilot import Pilot
from timbertap.bot.rules import DeadlyRows, Rules
from timbertap.bot.setup import Setup
from timbertap.bot.spacing import Spacing
from timbertap.control.clocks import VirtualClock
from timbertap.control.rig import Rig
from timbertap.games.timberman import machine as machines
from timbertap.games.timberman.rules import Round
from timbertap.perception.watcher import Watcher


def crowded(deadly_row):
    class Crowded(Round):
        def chop(self, side):
            self.player, cut = side, self.rows[0]
            if self.rows[6 - deadly_row] == side:
                self.end = Ending.BRANCH
                return None
            self._grow()
            self.score += 1
            return cut

        def _grow(self):
            self.rows.append(self._rng.choice((-1, 0, 1)))

    return Crowded


@pytest.mark.parametrize("seed", [0, 9])
@pytest.mark.parametrize(
    "link", [Link(0.05), Link(0.05, confidence=(0.3, 0.6), missed_boxes=0.3)], ids=["sure", "faint"]
)
def test_a_crowded_tree_that_jumps_is_not_taken_to_be_falling(monkeypatch, link, seed):
    monkeypatch.setattr(machines, "Round", crowded(5))
    game, _ = play_blind(replace(link, falls=False), 40, seed)
    assert (game.end, game.score) == (None, 40)


def test_a_bar_across_the_tree_does_not_make_it_wait_for_the_debris(monkeypatch):
    monkeypatch.setattr(machines, "Round", crowded(5))
    game, _ = play_blind(Link(0.05, falls=False, bar_height=3), 80, 0)
    assert (game.end, game.score / game.played_s > 10) == (None, True)


@pytest.fixture
def play(monkeypatch, detector, actor):
    def play(deadly_row, seconds, **options):
        monkeypatch.setattr(machines, "Round", crowded(deadly_row))
        clock, machine, pilot = VirtualClock(), machines.Machine(0, drain=0), Pilot(actor, Setup(**options))
        bench = Bench(machine, clock, 0.03, size=SIZE)
        Loop(Rig(clock, bench, bench), Watcher(detector), pilot).run(lambda: clock.now() > seconds)
        return machine, pilot

    return play


@pytest.mark.slow
@pytest.mark.parametrize(("row", "stated"), [(5, None), (5, DeadlyRows.ROW_5), (6, DeadlyRows.ROW_6)])
def test_it_plays_on_between_opposite_branches(play, row, stated):
    machine, pilot = play(row, 8, deadly_rows=stated)
    assert (machine.finished, pilot.rules.has_guessed) == ([], not stated)
    assert machine.round.score > 60


@pytest.mark.slow
def test_a_wrong_guess_costs_one_round_and_is_remembered(play):
    machine, pilot = play(6, 14)
    assert (len(machine.finished), machine.round.score > 40) == (1, True)
    save_memories("rig", pilot.memories)
    machine, _ = play(6, 8, memories=load_memories("rig"))
    assert (machine.finished, machine.round.score > 40) == ([], True)


def test_both_rows_are_avoided_wherever_that_can_be_done():
    rules, rng = Rules(has_guessed=True, is_proven=True), Random(0)
    for state in (tuple(rng.choices((-1, 0, 1), k=6)) for _ in range(200)):
        assert (rules.deadly_rows(state, may_guess=True) is DeadlyRows.BOTH) == (set(state[-2:]) != {-1, 1})
        assert rules.deadly_rows(state, may_guess=False) is DeadlyRows.BOTH


def test_a_remembered_gap_is_taken_up_at_the_first_losses_and_not_before():
    spacing = Spacing()
    spacing.recall(0.11)
    spacing.learn([1.0], spacing.hold_s, lost=0)
    assert spacing.gap_s < 0.025  # Over a frame, as the game is known to lose taps.
    spacing.learn([1.0, 0.015, 0.015], 0.03, lost=2)
    assert spacing.gap_s == pytest.approx(0.11, rel=0.08)


def test_a_damaged_memory_is_no_memory(private_home):
    save_memories("rig", [Memory((0.7, 1.0), 0.1, DeadlyRows.ROW_6)])
    (path,) = private_home.rglob("*.json")
    assert load_memories("rig")[0].deadly_row is DeadlyRows.ROW_6
    path.write_text("[[1, 2")
    assert load_memories("rig") == []
