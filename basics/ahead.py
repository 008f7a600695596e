"""Works a few items ahead or behind on other threads, so that a codec has one core and the bot the other."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

AHEAD = 4


def map_ahead[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Future[Result]]:
    """In order. An item that fails raises from its own `result`, and the rest go on."""
    with ThreadPoolExecutor(threads) as pool:
        started = (pool.submit(work, item) for item in items)
        coming = deque(itertools.islice(started, AHEAD - 1))
        while coming:
            coming.extend(itertools.islice(started, 1))
            yield coming.popleft()


class Behind:
    """Does jobs in order on a thread of its own. One that fails raises a few jobs later, or from `close`."""

    def __init__(self) -> None:
        self._pool, self._jobs = ThreadPoolExecutor(1), deque[Future[None]]()

    def do(self, job: Callable[[], None]) -> None:
        self._jobs.append(self._pool.submit(job))
        if len(self._jobs) > AHEAD:
            self._jobs.popleft().result()

    def close(self) -> None:
        with self._pool:
            while self._jobs:
                self._jobs.popleft().result()


def read_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    for future in map_ahead(lambda source: next(source, None), itertools.repeat(items), threads=1):
        if (item := future.result()) is None:
            return
        yield item
