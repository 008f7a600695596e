"""Follows one round's taps and chops, to say why it ended."""

from collections import Counter, deque
from dataclasses import dataclass, field

from ...basics.ending import Ending
from ...basics.side import Side, State
from ...perception.reading import Reading, Screen
from .moments import Moment

SHORTEST_STALL_S = 0.5
"""Longer than the wait between a round's first chops, which go one at a time."""

LOOK_BACK_S = 8.0
"""A full bar drains within about this long, so nothing earlier explains an empty one."""

REVIVAL_S = 0.3
"""A dying player may pass for a living one. Play has gone on only if it lasts this long, or the counter is back."""

LATE_TAP_S = 2.0
"""A tap that was given up may still land for this long."""


@dataclass
class SentTap:
    time_s: float
    side: Side
    state: State | None
    """The tree on which it was chosen."""
    delay_s: float | None = None
    """Until a picture showed its chop."""
    is_lost: bool = False
    is_fatal: bool = False


@dataclass
class _Pause:
    """From one chop to the next."""

    start_s: float
    timer: float | None
    seconds: float = 0.0
    causes: Counter[str] = field(default_factory=Counter)
    """In milliseconds."""


def clock(time_s: float) -> str:
    minutes, hundredths = divmod(round(time_s * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class RoundStory:
    def __init__(self) -> None:
        self.taps: deque[SentTap] = deque(maxlen=64)
        self.first_frame: int | None = None
        self.end_frame: int | None = None
        """The first that shows the death, or else the last of play."""
        self._last_play: Moment | None = None
        self._dying_s: float | None = None
        self._waiting: deque[SentTap] = deque()
        self._unknown_taps = self._chops = 0
        self._pauses: deque[_Pause] = deque()
        self._seen_s, self._cause, self._timer = 0.0, "", None
        self._grave: Side | None = None

    def follow(self, moment: Moment, number: int, now_s: float) -> tuple[int, list[SentTap]]:
        """Returns how many chops are new, and the taps that they settle."""
        chops, settled = 0, []
        if moment.sight:
            reading = moment.sight.reading
            if moment.screen is Screen.OVER and self._last_play:
                self._see_death(reading, number, now_s)
            elif moment.screen is Screen.PLAY and self._is_alive(reading, now_s):
                self._timer = self._timer if reading.timer is None else reading.timer
                chops, settled = self._count(moment, now_s)
                self._extend_pause(now_s, has_ended=chops > 0)
                self._last_play, self._grave, self._dying_s = moment, None, None
                self.first_frame, self.end_frame = number if self.first_frame is None else self.first_frame, number
            self._cause = self._cause_of_waiting(moment)
        if moment.tap and moment.tap.side:
            self.taps.append(SentTap(now_s, moment.tap.side, moment.tap_state))
            self._waiting.append(self.taps[-1])
        return chops, settled

    def why(self, end: Ending) -> str:
        """For a death by branch, this also marks the fatal tap."""
        if end is Ending.BRANCH:
            return self._why_branch()
        if end is Ending.TIMER:
            return self._why_timer()
        if self._grave:
            return "The player died, but neither the timer bar nor row 6 tells how."
        return "The input stops before the round does." if end is Ending.STOPPED else "No death was seen."

    def _is_alive(self, reading: Reading, now_s: float) -> bool:
        return self._dying_s is None or reading.score is not None or now_s - self._dying_s > REVIVAL_S

    def _see_death(self, reading: Reading, number: int, now_s: float) -> None:
        self.end_frame, self._dying_s = number if self._dying_s is None else self.end_frame, now_s
        if reading.figure and reading.trunk and (reading.tombstone or not self._grave):
            self._grave = Side.of(reading.figure.x - reading.trunk.x)

    def _count(self, moment: Moment, now_s: float) -> tuple[int, list[SentTap]]:
        """Chops answer taps in the order that they were sent."""
        before, waiting, settled = self._last_play, self._waiting, []
        if before is None:  # A saved death starts with taps in flight that it does not hold.
            self._chops, self._unknown_taps = moment.chops, max(0, moment.in_flight - bool(moment.tap))
            return 0, []
        chops, lost = max(0, moment.chops - self._chops), moment.lost_taps - before.lost_taps
        chops = min(chops, 1) if not self._chops else chops  # The counter may be joined at any number.
        self._chops = max(self._chops, moment.chops)
        for late in [tap for tap in reversed(self.taps) if tap.is_lost][: max(0, -lost)]:
            late.is_lost = False
            waiting.appendleft(late)
        unknown = min(chops, self._unknown_taps)
        self._unknown_taps -= unknown
        while waiting and len(settled) < chops - unknown + max(0, lost):
            tap = waiting.popleft()
            tap.is_lost = len(settled) >= chops - unknown
            tap.delay_s = None if tap.is_lost else now_s - tap.time_s
            settled.append(tap)
        if moment.in_flight <= bool(moment.tap):
            waiting.clear()
        return chops, settled

    def _cause_of_waiting(self, moment: Moment) -> str:
        assert moment.sight
        if moment.screen is not Screen.PLAY:
            return f"the game was not recognised ({moment.sight.reading.doubt})"
        if not self.taps:
            return ""
        if self._waiting or self.taps[-1].is_lost:
            return "its taps showed no effect"
        return "the bot was not sure enough of the tree to tap"

    def _extend_pause(self, now_s: float, has_ended: bool) -> None:
        pauses, elapsed_s, self._seen_s = self._pauses, now_s - self._seen_s, now_s
        if pauses:
            is_blind = elapsed_s > SHORTEST_STALL_S and not self._cause.startswith("the game")
            pauses[-1].causes["no picture came" if is_blind else self._cause] += round(elapsed_s * 1000)
            pauses[-1].seconds = now_s - pauses[-1].start_s
        if has_ended:
            pauses.append(_Pause(now_s, self._timer))
        while len(pauses) > 1 and now_s - pauses[1].start_s > LOOK_BACK_S:
            pauses.popleft()

    def _why_timer(self) -> str:
        stall = max(self._pauses, key=lambda pause: pause.seconds, default=None)
        if stall is None:
            return "The timer ran out, and no chop was seen."
        if stall.seconds < SHORTEST_STALL_S:
            return "The timer ran out with no stall: it drained faster than the chops refilled it."
        bar = "" if stall.timer is None else f", with the bar at {stall.timer:.0%}"
        cause = stall.causes.most_common(1)[0][0]
        stalled = f"The timer ran out after a stall of {stall.seconds:.1f} s from {clock(stall.start_s)}{bar}"
        return f"{stalled}: {cause}." if cause else f"{stalled}."

    def _why_branch(self) -> str:
        side, last = self._grave, self._last_play
        if not (side and last and last.state):
            return "The player met a branch."
        met = f"A branch on the {side.label}."
        if not self.taps:
            return met
        # Each tap in flight was chosen on a tree one row lower than the last.
        waiting = list(self._waiting)
        depth = next((depth for depth, row in enumerate(reversed(last.state)) if row == side), len(last.state))
        is_known = depth <= max(1, len(waiting))
        candidates = waiting[depth + 1 :] if is_known else [*waiting, *reversed(self.taps)]
        fatal = next((tap for tap in candidates if tap.side is side), None)
        if not is_known:
            cause = "The tracker had that side as clear, so it misread the branch or the tree's place."
        elif fatal:
            cause = "It was meant to land once that branch was gone, so a tap before it was lost or late."
        elif (last_tap := self.taps[-1]).side is side and last_tap.state and side in last_tap.state[-2:]:
            fatal, cause = last_tap, "The branch was seen, but its row was taken to be harmless."
        elif any(tap.is_lost and self._seen_s - tap.time_s < LATE_TAP_S for tap in self.taps):
            cause = "No tap in flight went there, so one that had been given up probably landed late."
        else:
            cause = "The bot saw it and sent no tap there: a tap reached the wrong side, or somebody else tapped."
        if fatal is None:
            return f"{met} {cause}"
        fatal.is_fatal = True
        return f"{met} The likeliest to have killed is the {side.label} tap at {clock(fatal.time_s)}. {cause}"
