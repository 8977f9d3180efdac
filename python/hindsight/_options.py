"""Options, and the callback that lets Ctrl-C through."""

import threading
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ._arrays import address, floats
from ._library import InputError, Options, ProgressCallback, check


class Progress(NamedTuple):
    """How far a call has come. The gap is the least so far, or NaN if it is unknown."""

    rounds: int
    relative_gap: float


OnProgress = Callable[[Progress], object]


def whole(value: float, name: str, least: int = 1, most: int = 2**63 - 1) -> int:
    """Checks a count, which may be written 1e6. ctypes would wrap one that is too large."""
    if not least <= value <= most or value != int(value):
        raise InputError(f"{name} is {value!r}; it must be a whole number from {least} to {most}")
    return int(value)


def positive(value: float, name: str) -> float:
    """Refuses 0 too, which the library would take for the default."""
    if not value > 0:
        raise InputError(f"{name} is {value!r}; it must be positive")
    return value


def new_options(
    threads: int | None = None,
    precision: int = 64,
    kernel: str | None = None,
    timeout: float | None = None,
    learner: str | None = None,
    rounds: float | None = None,
    eta: ArrayLike | None = None,
) -> Options:
    options = Options()
    if threads is not None:
        options.threads = whole(threads, "threads", 0, 2**31 - 1)
    if precision != 64:
        options.precision = whole(precision, "precision", 32, 64)
    if kernel is not None:
        options.kernel = kernel.encode()
    if timeout is not None:
        options.timeout = positive(timeout, "timeout")
    if learner is not None:
        options.learner = learner.encode()
    if rounds is not None:
        options.rounds = whole(rounds, "rounds")
    if eta is not None:
        set_array(options, "eta", eta)
    return options


def set_array(options: Options, field: str, values: ArrayLike) -> None:
    array = floats(values, field)
    if array.size == 0:
        raise InputError(f"{field} is empty")
    setattr(options, field, address(array))
    setattr(options, f"{field}_length", array.size)
    setattr(options, f"{field}_owner", array)


def _watch(progress: OnProgress | None, caught: list[BaseException]) -> Generator[int, Any, None]:
    """Serves as the library's callback, in which Python gets to run its signal handlers.

    A generator resumes inside its `try`. A function could be interrupted before reaching
    one, and ctypes would then print the KeyboardInterrupt and drop it.
    """
    try:
        while True:
            report = (yield 0).contents
            if progress is not None:
                progress(Progress(report.rounds, report.relative_gap))
    except GeneratorExit:
        return
    except BaseException as error:
        caught.append(error)
    yield 1


def call_watched(options: Options, progress: OnProgress | None, function: Callable[..., int], *arguments: Any) -> None:
    """Makes a long call, which an exception from `progress` or from a signal handler cancels."""
    caught: list[BaseException] = []
    if progress is not None or threading.current_thread() is threading.main_thread():
        watcher = _watch(progress, caught)
        next(watcher)
        options.progress = ProgressCallback(watcher.send)
    code = function(*arguments)
    if caught:
        raise caught.pop()
    check(code)
