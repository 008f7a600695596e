import pytest

from timbertap.basics.side import Side
from timbertap.perception.tracking.evidence import Measurement, View
from timbertap.perception.tracking.tracker import Tracker
from timbertap.perception.tracking.tuning import TUNING

L, R = Side.LEFT, Side.RIGHT


class Watching:
    """A tracker that has had a good look at a tree, given from the ground up."""

    def __init__(self, tree):
        self.tracker, self._tree, self._time_s = Tracker(), tree, 0
        self.show(*[0] * 50)

    def show(self, *positions, lowest=-0.5, extra=()):
        for position in positions:
            self._time_s += 1 / 60
            places = [(slot - position, {"L": L, "R": R}.get(letter)) for slot, letter in enumerate(self._tree)]
            seen = [Measurement(height, side) for height, side in places if side and lowest < height < 5.2]
            self.tracker.see(View([*seen, *extra], 4.4, self._time_s))

    def chop(self, start, **debris):
        self.tracker.note_tap()
        self.show(*(start + step / 6 for step in range(1, 7)), **debris)

    def safe_sides(self):
        return [side for side in Side if self.tracker.risk(side) < TUNING.careful_risk]


def test_a_branch_is_carried_down_into_rows_that_debris_hides():
    tree = Watching("...L.R.L.R..")
    for position in range(3):
        tree.chop(position, lowest=2.5)
    assert tree.tracker.best.state(3) == (0, -1, 0, 1, 0, -1)
    assert tree.safe_sides() == [R]


def test_debris_is_not_taken_for_a_branch():
    tree = Watching("....L.R.L.")
    tree.chop(0, extra=[Measurement(1.0, R)])
    tree.show(*[1] * 15, extra=[Measurement(1.0, R)])
    assert tree.tracker.best.state(1)[-2:] == (0, 0)


def test_a_tap_must_be_safe_whether_or_not_the_last_one_lands():
    tree = Watching("L.R.L.R.L.")
    tree.tracker.note_tap()
    assert tree.safe_sides() == []
    assert tree.tracker.risk(L, trusting=True) < TUNING.careful_risk
    tree.show(*(step / 6 for step in range(7)))
    assert tree.safe_sides() == [L]


def test_a_tap_that_never_shows_is_written_off():
    tree = Watching("L.R.L.R.L.")
    tree.tracker.note_tap()
    tree.show(0, 0)
    tree.tracker.write_off([0.5])
    assert tree.tracker.in_flight == 1
    tree.tracker.write_off([])
    assert (tree.tracker.in_flight, tree.tracker.best.lost, tree.safe_sides()) == (0, 1, [R])


@pytest.mark.parametrize("landed", [0, 2])
def test_stripes_keep_both_positions_that_fit(landed):
    tree = Watching("L.L.L.L.L.L.")
    tree.tracker.note_tap()
    tree.tracker.note_tap()
    tree._time_s += 0.3
    tree.show(landed)
    assert tree.tracker.in_flight == 2
    assert {hypothesis.landed for hypothesis in tree.tracker._hypotheses} >= {0, 2}


def test_noise_may_lift_a_falling_tree_a_little():
    tree = Watching(".L.R.L.R.L.")
    tree.tracker.note_tap()
    tree.show(0.25, 0.5, 0.72, 0.66, lowest=2.5)
    assert (tree.tracker.best.position, tree.tracker.best.state(1)[-1]) == (pytest.approx(0.66), L)
