"""What every job needs: shapes, choosing variants, checking and timing."""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any  # a NumPy or JAX array
Shape = tuple[int, ...]
Runner = Callable[[int], Any]  # does that many rounds from the start; returns the result
Record = dict[str, Any]  # has at least peer (a distribution's name), variant, case and median_ns

DTYPES = ["float64", "float32"]
MAX_ROUNDS = 4096  # per sample: keeps probabilities clear of underflow


def parse_shape(text: str) -> Shape:
    """The action counts of "players=4,actions=10" or "actions=3x17x5x31"."""
    fields = dict(field.split("=") for field in text.split(","))
    return tuple(map(int, fields["actions"].split("x"))) * int(fields.get("players", 1))


def selected(args: argparse.Namespace, names: list[str]) -> list[list[str]]:
    """The [peer, variant] pairs named by --peers, as PEER or PEER/VARIANT."""
    pairs = [name.split("/") for name in names]
    chosen = [pair for pair in pairs if not args.peers or {pair[0], "/".join(pair)} & set(args.peers)]
    if not chosen:
        raise SystemExit(f"--peers matches none of: {' '.join(names)}")
    return chosen


def aligned(a: Array) -> Array:
    """Copy to a cache-line boundary."""
    raw = np.empty(a.nbytes + 64, np.uint8)
    out = raw[-raw.ctypes.data % 64 :][: a.nbytes].view(a.dtype).reshape(a.shape)
    out[...] = a
    return out


def check(got: Array, want: Array, dtype: str) -> None:
    error = np.abs(np.asarray(got) - want).max() / np.abs(want).max()
    if not error < (1e-10 if dtype == "float64" else 1e-3):
        raise AssertionError(f"result differs from the reference by {error:.3g}")


def measure(run: Runner, budget: float, units: int = 1, best_ns: float = math.inf) -> Record:
    """Nanoseconds per round and unit, from samples of a few milliseconds taken for `budget` seconds.

    Sampling stops early when even the fastest sample takes twice `best_ns`, the best rival's time.
    """

    def sample(rounds: int) -> int:
        start = time.perf_counter_ns()
        run(rounds)
        return time.perf_counter_ns() - start

    rounds = 2
    while rounds < MAX_ROUNDS and any(sample(rounds) < 2e6 for _ in range(2)):
        rounds *= 2
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while len(times) < 3 or (time.perf_counter() < deadline and min(times) < 2 * best_ns):
        times.append(round(sample(rounds) / rounds / units, 2))
    return {"median_ns": statistics.median_low(times), "min_ns": min(times), "samples": len(times)}
