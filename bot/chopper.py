"""Chops down one tree: the policy chooses each side, and the tap is held back until it is safe."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..basics.side import Side, State
from ..perception.tracking.evidence import Measurement
from ..perception.tracking.hypothesis import NEGLIGIBLE_RISK
from ..perception.tracking.tracker import Tracker
from .pace import Mode, Pace
from .pacer import Pacer
from .shield import Shield

TRUSTED_SPREAD = 0.25
"""In rows. A clock that foretells the fall worse than this could mistake one row for the next."""

STUCK_S, STUCK_PICTURES = 1.3, 40
"""With no tap in flight and none allowed for this long, the tracker must be wrong."""


class Policy(Protocol):
    def choose(self, state: State) -> Side | None:
        """None from a learner that has yet to make up its mind."""
        ...


class Choice(NamedTuple):
    side: Side
    state: State
    """The tree as it will stand once the taps in flight have landed."""


class Chopper:
    def __init__(self, policy: Policy, pacer: Pacer, pace: Pace, mode: Mode = Mode.PLAY) -> None:
        self._policy, self._pacer, self._pace, self._mode = policy, pacer, pace, mode
        self.tracker = Tracker(knows_taps=mode is not Mode.WATCH)
        self._shield = Shield(self.tracker)
        self._lost_before_burst = self._explained_losses = 0
        self._idle_pictures = 0
        self._tapped_since_picture = self._suspects_loss = False
        pacer.drop_burst()

    @property
    def knows_state(self) -> bool:
        """No tap is in flight, and the rows that decide the next one have been read."""
        return not self.tracker.in_flight and min(map(self.tracker.risk, Side)) < NEGLIGIBLE_RISK

    def see(
        self,
        measurements: Sequence[Measurement],
        clear_height: float,
        now_s: float,
        changed: bool,
        after_taps: bool = False,
    ) -> None:
        tracker = self.tracker
        # A repeated picture is no news, and may be a frozen one. Only before the first tap is stillness usual.
        if not changed and tracker.best.limit:
            return
        landed = tracker.best.landed
        if self._pace is Pace.FLAT_OUT and not after_taps:
            self._see_flat_out(measurements, clear_height, now_s)
        else:
            tracker.see(measurements, clear_height, now_s, self._pacer.too_young(now_s), after_taps)
        if self._mode is Mode.WATCH:
            return
        if after_taps:
            self._conclude(tracker.best.landed - landed)
        self._settle_taps(now_s)
        self._idle_pictures = (
            0 if tracker.in_flight else self._idle_pictures + (STUCK_PICTURES // 5 if after_taps else 1)
        )
        if self._idle_pictures > STUCK_PICTURES and tracker.still_s > STUCK_S:
            tracker.forget()
            self._idle_pictures = 0

    def choose(self, now_s: float, one_at_a_time: bool = False) -> Choice | None:
        """The tap to send now, if any. It counts as sent."""
        tracker, pacer = self.tracker, self._pacer
        if now_s < pacer.due_s or self._mode is Mode.WATCH:
            return None
        # A window may swallow its first click, and a still picture writes nothing off: so try another.
        if one_at_a_time and tracker.in_flight and now_s < pacer.due_s + pacer.patience_s:
            return None
        state = tracker.best.state(tracker.best.limit)
        if self._mode is Mode.LEARN and not self.knows_state:
            return None
        side = self._policy.choose(state)
        if side is None:
            return None
        if self._mode is Mode.PLAY and not self._shield.allows(side, self._trusting and not self._suspects_loss):
            return None
        tracker.note_tap()
        pacer.note_tap(now_s, firm=one_at_a_time)
        self._idle_pictures, self._tapped_since_picture = 0, True
        return Choice(side, state)

    @property
    def _trusting(self) -> bool:
        return (
            self._pace is Pace.FLAT_OUT
            and self._pacer.spacing.proven
            and self.tracker.best.lost <= self._explained_losses
        )

    def _see_flat_out(self, measurements: Sequence[Measurement], clear_height: float, now_s: float) -> None:
        """No tap counts as too young here: to doubt a chop is safe only while every tap in flight is doubted too."""
        tracker, fall = self.tracker, self._pacer.fall
        motion, position = fall.motion(now_s), tracker.best.position
        trusted = self._trusting and motion.spread < TRUSTED_SPREAD
        tracker.see(measurements, clear_height, now_s, motion=motion if trusted else None)
        if tracker.sees_position:
            # A tap is written off only after a long wait, by which time those behind it would have killed.
            self._suspects_loss |= fall.falls_short(tracker.best.lag)
            fall.learn(tracker.best.lag, tracker.best.position - position - motion.rows)

    def _conclude(self, new_chops: int) -> None:
        """A picture that waited for the taps ends the doubt about them, unless such pictures have been too early."""
        if new_chops and not self._tapped_since_picture:
            self._pacer.pictures_wait_long_enough = False
        self._tapped_since_picture = False
        if self._pacer.pictures_wait_long_enough:
            self.tracker.conclude()

    def _settle_taps(self, now_s: float) -> None:
        tracker, pacer = self.tracker, self._pacer
        if tracker.best.surprised:
            pacer.note_late_tap()
        pacer.note_new_picture(now_s)
        if tracker.best.landed == tracker.best.limit:
            pacer.note_all_landed(sure=not tracker.in_flight)
        lost = tracker.best.lost
        tracker.write_off(pacer.lateness)
        if tracker.best.lost > lost:
            pacer.note_loss()
        if not pacer.spacing.proven:  # Until then, tapping too fast explains a loss.
            self._explained_losses = tracker.best.lost
        if not tracker.in_flight:
            if pacer.in_burst:
                pacer.end_burst(tracker.best.lost - self._lost_before_burst)
            self._lost_before_burst, self._suspects_loss = tracker.best.lost, False
