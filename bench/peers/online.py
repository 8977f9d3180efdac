"""Multiplicative weights over a CSV file of losses, parsing included."""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np

from peers.compiled import numba_function
from peers.harness import Array, Record, selected

PEERS = ["numba/pyarrow", "numba/polars"]
# w holds the strategy, each action's total loss, the learner's total loss and the number of rounds.
NUMBA_LOOP = """
import math

def loop(losses, w):
    loss, t = w[2 * {m}], w[2 * {m} + 1]
    for row in range(losses.shape[0]):
        t += 1
        eta = math.sqrt(8 * math.log({m}) / t)
        for a in range({m}):
            w[a] = -eta * w[{m} + a]
        centre(w, 0, {m}, 1)
        exponentiate(w, {m})
        mass, cost = 0.0, 0.0
        for a in range({m}):
            mass += w[a]
            cost += w[a] * losses[row, a]
            w[{m} + a] += losses[row, a]
        loss += cost / mass
    w[2 * {m}], w[2 * {m} + 1] = loss, t
"""


def pyarrow_blocks(path: str, names: list[str]) -> Iterator[Array]:
    import pyarrow as pa
    from pyarrow import csv

    pa.set_cpu_count(1)
    reading = csv.ReadOptions(use_threads=False, block_size=max(2**20, 2**14 * len(names)))
    converting = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float64()), null_values=[])
    for batch in csv.open_csv(pa.memory_map(path), read_options=reading, convert_options=converting):
        yield batch.to_tensor(row_major=True).to_numpy()


def polars_blocks(path: str, names: list[str]) -> Iterator[Array]:
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars as pl

    frame = pl.read_csv(path, schema=dict.fromkeys(names, pl.Float64), quote_char=None)
    for block in frame.iter_slices(max(2**10, 2**18 // len(names))):
        yield block.to_numpy(order="c")


READERS: dict[str, Callable[[str, list[str]], Iterator[Array]]] = {"pyarrow": pyarrow_blocks, "polars": polars_blocks}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", help="a CSV file with a header, and losses between 0 and 1")


def records(args: argparse.Namespace) -> Iterator[Record]:
    with open(args.path) as file:
        names = file.readline().strip().split(",")
    m = len(names)
    loop = numba_function(NUMBA_LOOP.format(m=m), "float64", True)
    for writeable in (True, False):  # Numba compiles for each
        warm = np.zeros((1, m))
        warm.flags.writeable = writeable
        loop(warm, np.zeros(2 * m + 2))

    best = np.inf
    for peer, variant in selected(args, PEERS):
        times: list[int] = []
        while not times or (len(times) < 3 and (len(times) < 2 or min(times) < 2 * best)):
            start, w = time.perf_counter_ns(), np.zeros(2 * m + 2)
            for block in READERS[variant](args.path, names):
                loop(block, w)
            times.append(time.perf_counter_ns() - start)
        best = min(best, *times)
        regret = w[2 * m] - w[m : 2 * m].min()
        median = statistics.median_low(times)
        yield {"peer": peer, "variant": variant, "case": f"{m} actions", "median_ns": median, "regret": regret}
