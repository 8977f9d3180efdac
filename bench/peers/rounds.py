"""One round of optimistic MWU, per run. Compilation and the one-off payoff layout are not timed."""

import argparse
import itertools
import math
from collections.abc import Iterator

import numpy as np

from peers import rounds_jax, rounds_numba, rounds_numpy
from peers.harness import DTYPES, Record, check, measure, parse_shape, selected
from peers.problem import Problem

RUNNERS = {
    "numba": rounds_numba.runner,
    "jax": rounds_jax.runner,
    "numpy": rounds_numpy.runner,
    "quantecon": rounds_numpy.runner,
}


ONE_RUN = [
    "numba/loops-polyexp",
    "numba/blas-polyexp",
    "numba/loops",
    "jax/dot",
    "jax/dot-unrolled",
    "jax/sum",
    "numpy/halves",
    "quantecon/payoff_vector",
]
ONE_GAME = [
    "numba/blas-polyexp",
    "numba/blas",
    "jax/vmap-dot",
    "jax/runs-last",
    "jax/runs-last-unrolled",
    "numpy/halves",
]
DISTINCT_GAMES = ["numba/loops-polyexp", "numba/loops", "jax/vmap-dot", "jax/runs-last-unrolled", "numpy/halves"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shapes", nargs="+", default=["players=4,actions=10"])
    parser.add_argument("--dtypes", nargs="+", choices=DTYPES, default=DTYPES[:1])
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument(
        "--distinct", action=argparse.BooleanOptionalAction, default=False, help="a different game for each run"
    )


def records(args: argparse.Namespace) -> Iterator[Record]:
    names = ONE_RUN if args.runs == 1 else DISTINCT_GAMES if args.distinct else ONE_GAME
    for case, dtype in itertools.product(args.shapes, args.dtypes):
        p = Problem(parse_shape(case), dtype, args.runs, args.distinct, args.seed)
        want, best = p.reference(3), math.inf
        for peer, variant in selected(args, names):
            run = RUNNERS[peer](p, variant)
            for got, expected in zip(run(3), want, strict=True):
                check(np.asarray(got).reshape(-1, p.runs)[:, -1], expected, dtype)
            times = measure(run, args.budget, p.runs, best)
            best = min(best, times["median_ns"])
            yield {"peer": peer, "variant": variant, "case": case, "dtype": dtype, "runs": p.runs} | times
