"""Works a few items ahead on other threads, so that decoding has one core while the detector has the other."""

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


def read_ahead[Item](items: Iterator[Item]) -> Iterator[Item]:
    for future in map_ahead(lambda source: next(source, None), itertools.repeat(items), threads=1):
        if (item := future.result()) is None:
            return
        yield item
