"""Presses and releases on a thread of its own, so that the loop never waits for either."""

import queue
import threading
from collections.abc import Callable

IDLE_S = 0.03


class Finger[Tap]:
    def __init__(self, perform: Callable[[Tap], None], while_idle: Callable[[], object] = lambda: None) -> None:
        self._perform, self._while_idle = perform, while_idle
        self._taps: queue.SimpleQueue[Tap | None] = queue.SimpleQueue()
        self._closed = False
        self._asked = self._done = 0
        self.error: Exception | None = None
        """What ended the thread, for the loop to raise."""
        self._thread = threading.Thread(target=self._work, name="finger", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._done < self._asked and self._thread.is_alive()

    def tap(self, tap: Tap) -> None:
        self._asked += 1
        self._taps.put(tap)

    def close(self) -> None:
        """A tap under way is finished, so nothing stays pressed. Those that wait are dropped."""
        self._closed = True
        self._taps.put(None)
        self._thread.join(2)

    def _work(self) -> None:
        try:
            while not self._closed:
                try:
                    tap = self._taps.get(timeout=IDLE_S)
                except queue.Empty:
                    self._while_idle()
                    continue
                if tap and not self._closed:
                    self._perform(tap)
                    self._done += 1
        except Exception as error:
            self.error = error
