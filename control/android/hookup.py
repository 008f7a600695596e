"""One connection to a device: its feed and its toucher, and the checks that they still serve."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from .cameras import Screencap
from .display import display_sides, display_size, is_asleep
from .emulators import check_adb_switch
from .feed import Feed
from .link import Device, LinkError
from .methods import Choices, Methods, Timing

STUCK_S, LONGEST_STILL_S = 0.8, 30.0
"""A stream that is still for the first is compared with a screenshot, and then ever less often, down to the second."""

LEAST_CHECK_S, CHECK_SHARE = 2.0, 0.025
"""The screen's size is asked this often, but for at most this share of the time: on Android 7 it starts Java."""

FIRST_RETRY_S, IDLE_S = 30.0, 1.0
"""A stream that got stuck is tried again after this long, doubled each time, once the bot pauses as between rounds."""


class Hookup:
    def __init__(
        self,
        device: Device,
        choices: Choices,
        say: Callable[[str], None],
        untouched_s: Callable[[], float],
        timed: bool,
    ) -> None:
        """Unless `timed`, the first frame method that works is taken."""
        self.device, self._frames, self._say, self._untouched_s = device, choices.frames, say, untouched_s
        self.feed: Feed | None = None
        self.timing: Timing | None = None
        with ExitStack() as opened:
            opened.callback(device.close)
            opened.callback(self._swap, None)
            check_adb_switch(device)
            _check_awake(device)
            self.methods = Methods(device, choices.jar, say, untouched_s)
            self.taps, self.toucher = self.methods.first_toucher(choices.taps)
            opened.enter_context(closing(self.toucher))
            if choices.frames and timed:
                self.feed, self.timing = self.methods.fastest_feed(choices.frames)
            elif choices.frames:
                self.feed = self.methods.first_feed(choices.frames)
            self._opened = opened.pop_all()
        self._compared_s, self._size_due_s = 0.0, time.perf_counter() + LEAST_CHECK_S
        self._stuck: str | None = None
        self._retry_s, self._retry_due_s = FIRST_RETRY_S, 0.0

    def check_turn(self) -> None:
        if display_size(self.device) != self.methods.size:
            raise LinkError("its screen turned or changed size")

    def check(self) -> None:
        """Call it often. Raises if the connection has to be made anew."""
        now_s, feed = time.perf_counter(), self.feed
        if feed and feed.error:
            raise feed.error
        if now_s > self._size_due_s:
            if display_sides(self.device) != sorted(self.methods.size):
                raise LinkError("its screen changed size")
            self._size_due_s = now_s + max(LEAST_CHECK_S, (time.perf_counter() - now_s) / CHECK_SHARE)
        elif feed and self._is_stuck(feed):
            self._replace(feed)
        elif self._stuck and now_s > self._retry_due_s and self._untouched_s() > IDLE_S:
            self._retry(self._stuck)

    def close(self) -> None:
        self._opened.close()

    def _is_stuck(self, feed: Feed) -> bool:
        """A stuck stream looks just like a still screen, until a screenshot shows something else."""
        now_s, changed_s = time.perf_counter(), feed.changed_s
        was_tapped = now_s - self._untouched_s() > self._compared_s
        wait_s = STUCK_S if was_tapped else min(LONGEST_STILL_S, max(STUCK_S, 3 * (self._compared_s - changed_s)))
        if not feed.camera.is_stream or now_s < max(changed_s, self._compared_s) + wait_s:
            return False
        try:
            is_right = feed.shows(Screencap(self.device).read())
        except LinkError, OSError:
            display_sides(self.device)  # Raises if it is the link that has gone.
            is_right = False
        self._compared_s = time.perf_counter()
        return not is_right and feed.changed_s == changed_s

    def _replace(self, stuck: Feed) -> None:
        _check_awake(self.device)
        names = [name for name in self._frames if name not in (stuck.name, self._stuck)] or [stuck.name]
        self._say(f"The picture from {stuck.name} is stuck. Going on by {names[0]}.")
        stuck.close()
        self.feed = self.methods.first_feed(names)
        if self._stuck is None and self.feed.name != stuck.name:
            self._stuck, self._retry_due_s = stuck.name, time.perf_counter() + self._retry_s

    def _retry(self, name: str) -> None:
        self._retry_s *= 2
        with suppress(LinkError, OSError):
            feed, timing = self.methods.fastest_feed([name])
            if timing.pictures_per_s:
                self._swap(feed)
                self._stuck = None
                self._say(f"The picture from {name} moves again.")
            else:
                feed.close()
        self._retry_due_s = time.perf_counter() + self._retry_s

    def _swap(self, feed: Feed | None) -> None:
        old, self.feed = self.feed, feed
        if old:
            old.close()


def _check_awake(device: Device) -> None:
    """On a screen that is off, every frame method would be taken for a broken one."""
    if is_asleep(device):
        raise LinkError("its screen is off")
