"""Where workers run: in this process (A2C), in their own (A3C), or on a Ray cluster (A3C across machines)."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol, cast

from ..basics.errors import InputError, Stopped, TimbertapError
from .a2c import Report, Worker
from .storage import Floats

type MakeWorker = Callable[[], Worker]
"""Must survive pickling, to reach another process."""

_ALL_LOST = "Every worker has stopped: see their messages above, then go on with --resume."


class Crew(Protocol):
    sizes: tuple[int, int]

    def next_report(self, weights: Floats, epsilon: float) -> Report:
        """Give these weights to each idle worker, and wait for whichever reports first."""
        ...

    def close(self) -> None: ...


class Alone:
    def __init__(self, make_worker: MakeWorker) -> None:
        worker = make_worker()
        self.sizes, self.next_report, self.close = worker.sizes, worker.work, worker.close


class Processes:
    def __init__(self, make_workers: Sequence[MakeWorker], on_loss: Callable[[str], None]) -> None:
        context = multiprocessing.get_context("spawn")  # Windows has nothing else.
        self._on_loss = on_loss
        self._idle: list[Connection] = []
        self._busy: list[Connection] = []
        self.processes = []
        for make_worker in make_workers:
            ours, theirs = context.Pipe()
            self.processes.append(context.Process(target=_serve, args=(make_worker, theirs), daemon=True))
            self.processes[-1].start()
            theirs.close()
            self._busy.append(ours)
        # Each worker first sends its env's sizes.
        self.sizes = self._receive()

    def next_report(self, weights: Floats, epsilon: float) -> Report:
        while True:
            while self._idle:
                self._busy.append(self._idle.pop())
                with suppress(OSError):  # The loss shows when its answer is read.
                    self._busy[-1].send((weights, epsilon))
            if isinstance(answer := self._receive(), Report):
                return answer

    def close(self) -> None:
        for pipe in self._idle + self._busy:
            pipe.close()
        for process in self.processes:
            process.join(3)
            process.terminate()

    def _receive(self) -> Any:  # noqa: ANN401
        while self._busy:
            pipe = cast(Connection, wait(self._busy)[0])
            self._busy.remove(pipe)
            try:
                answer = pipe.recv()
            except EOFError, OSError:
                answer = TimbertapError(_ALL_LOST if not self._busy else "It ended without a word.")
            if isinstance(answer, Stopped):
                raise answer
            if not isinstance(answer, TimbertapError):
                self._idle.append(pipe)
                return answer
            if not self._busy:
                raise answer
            self._on_loss(str(answer))
        raise TimbertapError(_ALL_LOST)


def _serve(make_worker: MakeWorker, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the learner's to handle. It closes the pipe.
    worker = None
    with suppress(EOFError, OSError):
        try:
            worker = make_worker()
            pipe.send(worker.sizes)
            while True:
                pipe.send(worker.work(*pipe.recv()))
        except (TimbertapError, Stopped) as error:
            pipe.send(error)
        finally:
            if worker:
                worker.close()


class _RayWorker:
    def __init__(self, make_worker: MakeWorker) -> None:
        self._worker = make_worker()

    def sizes(self) -> tuple[int, int]:
        return self._worker.sizes

    def work(self, weights: Floats, epsilon: float) -> Report:
        return self._worker.work(weights, epsilon)


class Cluster:
    def __init__(self, make_workers: Sequence[MakeWorker], on_loss: Callable[[str], None], address: str) -> None:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        import ray

        self._ray, self._on_loss = cast(Any, ray), on_loss
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"There is no Ray cluster at {address}: start one with `ray start --head`.") from error
        remote = self._ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(_RayWorker)
        self.actors = [remote.remote(make_worker) for make_worker in make_workers]
        self._idle: list[Any] = []
        self._busy = {actor.sizes.remote(): actor for actor in self.actors}
        self.sizes = self._receive()

    def next_report(self, weights: Floats, epsilon: float) -> Report:
        while True:
            self._busy |= {actor.work.remote(weights, epsilon): actor for actor in self._idle}
            self._idle.clear()
            if isinstance(answer := self._receive(), Report):
                return answer

    def close(self) -> None:
        self._ray.shutdown()

    def _receive(self) -> Any:  # noqa: ANN401
        while self._busy:
            [ticket], _ = self._ray.wait(list(self._busy))
            actor = self._busy.pop(ticket)
            try:
                answer = self._ray.get(ticket)
            except self._ray.exceptions.RayError as error:
                self._on_loss(str(error).strip().splitlines()[-1])
                continue
            self._idle.append(actor)
            return answer
        raise TimbertapError(_ALL_LOST)
