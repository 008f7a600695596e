"""Hands frames from a capture thread to the loop. An unread frame is replaced, never queued."""

import threading


class Newest[Item]:
    def __init__(self) -> None:
        self._ready = threading.Condition()
        self._item: Item | None = None
        self._error: Exception | None = None

    def put(self, item: Item) -> None:
        with self._ready:
            self._item = item
            self._ready.notify()

    def fail(self, error: Exception) -> None:
        """Raise this in whoever takes next."""
        with self._ready:
            self._error = error
            self._ready.notify()

    def take(self, timeout_s: float) -> Item | None:
        with self._ready:
            self._ready.wait_for(lambda: self._item is not None or self._error is not None, timeout_s)
            if self._error:
                raise self._error
            item, self._item = self._item, None
            return item
