"""The real clock, and one for tests and simulations."""

import ctypes
import sys
import time


class RealClock:
    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)

    def __init__(self) -> None:
        # By default a thread keeps the interpreter for 5 ms, a third of a frame. Under 1 ms, Windows would spin.
        sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
        if sys.platform == "win32":  # Where a timed wait would otherwise last a multiple of 16 ms.
            ctypes.windll.winmm.timeBeginPeriod(1)


class VirtualClock:
    """Time passes only in sleep, and at once."""

    def __init__(self) -> None:
        self._now_s = 0.0

    def now(self) -> float:
        return self._now_s

    def sleep(self, seconds: float) -> None:
        self._now_s += seconds
