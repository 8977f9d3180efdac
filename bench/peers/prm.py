"""The oracle calls that predictive regret matching plus needs for a CCE of a game in a .npy file.

It stops as soon as either its quadratically weighted mixture or its last profile is within the gap, each
player in their own range. The time printed is NumPy's; a fair rival is charged the best round time for each call.
"""

import argparse
import functools
import time
from collections.abc import Iterator

import numpy as np

from peers.harness import Array, Record, check


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", required=True, help="a .npy file shaped (players, actions of each...)")
    parser.add_argument("--eps", type=float, default=1e-6)
    parser.add_argument("--limit", type=int, default=20_000, help="the most calls to make")


def product(strategies: list[Array]) -> Array:
    weights: Array = np.ones(1)
    for strategy in strategies:
        weights = np.outer(weights, strategy).ravel()
    return weights


def rewards(payoffs: Array, x: list[Array]) -> list[Array]:
    vectors = []
    for i, u in enumerate(payoffs):
        before, after = product(x[:i]), product(x[i + 1 :])
        if len(before) > len(after):
            vectors.append((before @ u.reshape(len(before), -1)).reshape(-1, len(after)) @ after)
        else:
            vectors.append(before @ (u.reshape(-1, len(after)) @ after).reshape(len(before), -1))
    return vectors


def count_calls(payoffs: Array, eps: float, limit: int) -> int:
    spans = [np.ptp(u) or 1.0 for u in payoffs]
    x = [np.full(m, 1 / m) for m in payoffs.shape[1:]]
    floored, summed, weight = [0 * s for s in x], [0 * s for s in x], 0.0
    for t in range(1, limit):
        regrets = [(v - v @ s) / span for v, s, span in zip(rewards(payoffs, x), x, spans, strict=True)]
        weight += t * t
        for i, regret in enumerate(regrets):
            summed[i] += t * t * regret
            floored[i] = np.maximum(floored[i] + regret, 0)
            scores = np.maximum(floored[i] + regret, 0)
            if scores.any():
                x[i] = scores / scores.sum()
        if min(max(r.max() for r in regrets), max(s.max() for s in summed) / weight) <= eps:
            return t
    return limit


def records(args: argparse.Namespace) -> Iterator[Record]:
    payoffs = np.load(args.game).astype(float, copy=False)
    rng = np.random.default_rng(args.seed)
    x = [rng.dirichlet(np.ones(m)) for m in payoffs.shape[1:]]
    expected = functools.reduce(lambda u, strategy: np.tensordot(strategy, u, 1), x[:-1], payoffs[-1])
    check(rewards(payoffs, x)[-1], expected, "float64")
    start = time.perf_counter_ns()
    calls = count_calls(payoffs, args.eps, args.limit)
    elapsed = time.perf_counter_ns() - start
    yield {"peer": "numpy", "variant": "prm+", "case": args.game, "calls": calls, "median_ns": elapsed}
