"""Chops down one tree: the policy chooses each side, and the shield holds the tap back until it is safe."""

from typing import NamedTuple, Protocol

from ..basics.side import Side, State
from ..perception.tracking.evidence import View
from ..perception.tracking.scenery import Scenery
from ..perception.tracking.tracker import Count, Motion, Tracker
from ..perception.tracking.tuning import TUNING as T
from .counter import Counter
from .fall import by_age
from .pace import Mode, Pace
from .pacer import Pacer
from .rules import DeadlyRows, Rules
from .shield import Shield
from .urgency import Urgency


class Policy(Protocol):
    def choose(self, state: State) -> Side | None:
        """None from a learner that has yet to make up its mind."""
        ...


class Choice(NamedTuple):
    side: Side
    state: State
    """The tree as it will stand once the taps in flight have landed."""


class Chopper:
    def __init__(self, policy: Policy, pacer: Pacer, rules: Rules, pace: Pace, mode: Mode = Mode.PLAY) -> None:
        self._policy, self._pacer, self._rules, self._pace, self._mode = policy, pacer, rules, pace, mode
        self.tracker, self.counter = Tracker(knows_taps=mode is not Mode.WATCH), Counter(pacer.fall_after_count)
        self._shield, self._urgency, self._scenery = Shield(self.tracker), Urgency(), Scenery()
        self._lost_before_burst = self._explained_losses = self._changes = self._idle_pictures = self._sent = 0
        self._predicted = 0.0
        self._only_clear_row: int | None = None
        self._suspects_loss = self._was_asked = self._has_read_again = self._was_short = False
        self.is_lively = False
        """The picture moves by itself, so one that stands still is frozen. Some games draw only when tapped."""
        self.guessed_chop: int | None = None
        """The first that was made on a guess at the rules."""
        pacer.drop_burst()

    @property
    def knows_state(self) -> bool:
        """No tap is in flight, and the rows that decide the next one have been read."""
        return not self.tracker.in_flight and any(map(self._shield.allows, Side))

    def see(self, view: View) -> None:
        tracker, pacer, before = self.tracker, self._pacer, self.tracker.best
        self._changes += view.changed
        self._only_clear_row = rows[0] if view.hidden and len(rows := view.clear_rows) == 1 else None
        self.is_lively |= self._changes > T.most_in_flight * (self._sent + 1)
        # A repeated picture is no news, and may be a frozen one. Only before the first tap is stillness usual.
        if not view.changed and before.limit and self.is_lively:
            return
        view = view._replace(measurements=self._scenery.discounted(view.measurements))
        if self._mode is Mode.WATCH:
            tracker.see(view)
            return
        # Taps that missed a picture which should have shown them were held, and may have only just landed.
        is_after_taps = view.after_taps
        view = view._replace(after_taps=is_after_taps and not self._was_short)
        pacer.note_new_picture(view.time_s)
        may_miss_tap = self._is_overdue or (self._has_lost_taps and not self._wants_speed)
        count = self.counter.read(view, tracker, 0 if may_miss_tap else before.limit - pacer.too_young(view.time_s))
        self._track(view, count)
        if view.after_taps and count is None and not pacer.has_stalled:
            tracker.conclude()
        if tracker.best.landed > before.landed:
            pacer.note_chop()
        if tracker.best.limit > before.limit and before.lost > 0 and before.landed:
            pacer.note_stall()
        self._settle_taps()
        if self.counter.awaits_anchor and view.score is not None and not tracker.in_flight:
            self.counter.anchor(view.score, tracker.best.landed)
        self._was_short = is_after_taps and tracker.best.landed < tracker.best.limit
        self._rules.is_proven |= self.guessed_chop is not None and tracker.best.landed > self.guessed_chop
        self._urgency.see(view.timer, view.time_s, is_waiting=self._is_overdue or tracker.still_s > T.longest_fall_s)
        # While the pilot holds taps back for reasons of its own, standing still is no sign of a misread tree.
        self._idle_pictures = 0 if tracker.in_flight or not self._was_asked else self._idle_pictures + 1
        self._was_asked = False
        if self._idle_pictures > T.most_in_flight and tracker.still_s > T.stuck_s:
            tracker.forget()
            self._has_read_again, self._idle_pictures = True, -T.reading_pictures

    def choose(self, now_s: float, one_at_a_time: bool = False) -> Choice | None:
        """The tap to send now, if any. It counts as sent."""
        tracker, pacer, rules, self._was_asked = self.tracker, self._pacer, self._rules, True
        if now_s < pacer.due_s or (self._mode is Mode.LEARN and not self.knows_state):
            return None
        # After the first tap, only a changing picture could tell of the low rows.
        if not tracker.best.limit and not tracker.best.knows_low_rows:
            return None
        # Where a bar leaves one row to read, a slot that slips past it unread costs a wait for the debris to settle.
        row = self._only_clear_row
        if row and (tracker.best.lag > T.on_line or (tracker.still_s < T.settle_s and not tracker.best.knows(row))):
            return None
        # A tree that lags far behind shows few rows, and while its fall is still being learned they can be miscounted.
        if pacer.is_opening and tracker.best.lag > 1 + T.on_line:
            return None
        # A burst with a missing tap has to end before the spacing can learn from it.
        has_lost = tracker.best.lost > self._lost_before_burst
        ends_burst = has_lost or pacer.trial_is_sent or (self._is_overdue and not pacer.spacing.proven)
        if tracker.in_flight and (one_at_a_time or ends_burst or self.counter.awaits_anchor):
            return None
        state = tracker.best.state(tracker.best.limit)
        is_at_rest = not tracker.in_flight and tracker.best.lag < T.on_line
        # A tree that has shown no adjacent branches for long has none, and a second look would only find a false box.
        may_be_crowded = tracker.crowded or (self._has_read_again and tracker.best.landed < T.crowded_chops)
        is_sure = tracker.best.knows(0) and tracker.best.knows(1)
        deadly = rules.deadly_rows(state, may_guess=is_at_rest and may_be_crowded and is_sure)
        side = self._policy.choose(deadly.for_policy(state))
        if side is None or (self._mode is Mode.PLAY and not self._shield.allows(side, deadly, self._is_trusting)):
            return None
        self._sent += 1
        tracker.note_tap()
        pacer.note_tap(now_s, firm=one_at_a_time)
        if deadly is not DeadlyRows.BOTH and not rules.stated:
            self.guessed_chop, rules.has_guessed = self.guessed_chop or tracker.best.limit, True
        self._idle_pictures, self._has_read_again = 0, False
        return Choice(side, state)

    def note_death(self) -> None:
        """Flat out, a lost tap kills before any picture can show it. So a death counts as one."""
        if self._is_trusting:
            self._pacer.end_burst(lost=1)

    @property
    def _is_overdue(self) -> bool:
        return self.tracker.best.limit - self.tracker.best.landed > self._pacer.on_time

    @property
    def _wants_speed(self) -> bool:
        best, is_proven = self.tracker.best, self._pacer.spacing.proven
        if self._pace is Pace.AUTO:
            # A gap that has yet to be proven counts as one more loss.
            return self._urgency.is_urgent((best.lost + (not is_proven)) * T.chops_per_loss <= best.landed)
        return self._pace is Pace.FLAT_OUT and is_proven and not self._has_lost_taps

    @property
    def _has_lost_taps(self) -> bool:
        """Any that tapping too fast does not explain."""
        return self.tracker.best.lost > self._explained_losses

    @property
    def _is_trusting(self) -> bool:
        return self._wants_speed and not self._suspects_loss

    def _track(self, view: View, count: Count | None) -> None:
        tracker = self.tracker
        if count:
            tracker.see(view, count)
            if self.counter.has_fallen_back or tracker.best.position < count.fallen - 2 * T.on_line:
                tracker.forget(count.proven)  # Its slots may all be a row out.
            # A tap is given up only after a long wait, by which time those behind it would have killed.
            self._suspects_loss |= self._is_overdue
            if tracker.sees_position and not view.after_taps:
                self.counter.learn(tracker.best.position)
        elif self._pace is Pace.CAREFUL or view.after_taps:
            tracker.see(view, too_young=self._pacer.too_young(view.time_s))
        else:
            self._track_by_taps(view)

    def _track_by_taps(self, view: View) -> None:
        """Flat out with no counter, the taps' ages predict the fall, and a tree that falls short shows a lost one."""
        tracker, pacer, fall = self.tracker, self._pacer, self._pacer.fall_after_tap
        ages = by_age(pacer.taps_s, view.time_s)
        predicted, last = self._sent - fall.lag(ages), self._predicted
        is_trusted = self._wants_speed and fall.spread < T.trusted_spread and self.counter.score is None
        motion = Motion(predicted - last, fall.spread) if is_trusted else None
        # To doubt a young chop is safe only while every tap in flight is doubted too.
        tracker.see(view, None, motion, too_young=0 if self._wants_speed else pacer.too_young(view.time_s))
        self._predicted = predicted
        if tracker.sees_position:
            self._suspects_loss |= T.smoothest + 2 * fall.spread < min(1, tracker.best.lag - fall.lag(ages))
            fall.learn(ages, tracker.best.lag)

    def _settle_taps(self) -> None:
        tracker, pacer, best = self.tracker, self._pacer, self.tracker.best
        if best.landed == best.limit:
            pacer.note_all_landed(sure=not tracker.in_flight)
        # The first tap may only give the window the keyboard, or find the game not yet started.
        # So it is not waited for, and its loss teaches nothing.
        is_first = not best.landed
        lateness = pacer.lateness(best.limit - best.landed, self._urgency.timer, is_patient=not is_first)
        tracker.write_off(lateness, link_holds_taps=pacer.has_stalled)
        if tracker.best.lost > best.lost:
            (pacer.drop_burst if is_first else pacer.note_loss)()
        if is_first or pacer.spacing.is_trial:
            self._explained_losses = tracker.best.lost
        if not tracker.in_flight:
            pacer.end_burst(tracker.best.lost - self._lost_before_burst)
            self._lost_before_burst, self._suspects_loss = tracker.best.lost, False
