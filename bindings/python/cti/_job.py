"""The processes that a launcher started. With no launcher, this one is rank 0 of 1."""

from __future__ import annotations

import atexit
import contextlib
import io
import os
import threading
from collections.abc import Iterator
from typing import TypeVar

from cti import _native
from cti._errors import Error

Value = TypeVar("Value")


class _Job:
    """Is joined at first use, so that a process which only imports the package is no part of it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # a signal handler may make a call within a call
        # A child that was forked in mid-call would wait for ever for that call's threads, which it lacks.
        os.register_at_fork(
            before=self.lock.acquire, after_in_parent=self.lock.release, after_in_child=self.lock.release
        )
        self.process: int | None = None
        self.rank, self.size = 0, 1
        self.is_launched = False

    def join(self) -> None:
        if self.process is None:
            with self.lock:
                if self.process is None:
                    self.rank, self.size, backend = _native.join()
                    self.is_launched = backend not in ("serial", "threads")
                    self.process = os.getpid()
                    atexit.register(self.leave)

    def leave(self) -> None:
        # A daemon thread that is still in a call keeps the job open.
        if self.is_launched and self.process == os.getpid() and self.lock.acquire(blocking=False):
            _native.leave()
            self.lock.release()


_job = _Job()


@contextlib.contextmanager
def collective() -> Iterator[None]:
    """Goes around a call that all processes make together. One thread at a time may be in such a call."""
    _job.join()
    if _job.is_launched and _job.process != os.getpid():
        raise Error("this process was forked from a rank of a parallel job, and cannot take its place")
    with _job.lock:
        yield


def rank() -> int:
    """This process's number in the job, from 0."""
    _job.join()
    return _job.rank


def size() -> int:
    """The number of processes in the job."""
    _job.join()
    return _job.size


def gather(value: Value) -> list[Value]:
    """Gives every process the values of all, in the order of their ranks. They travel as pickles."""
    import pickle

    with collective():
        if _job.size == 1:
            return [value]
        pickles = io.BytesIO(_native.concatenate(pickle.dumps(value)))
    return [pickle.load(pickles) for _ in range(_job.size)]
