"""Maximum-welfare CCE and CE by HiGHS."""

import argparse
import itertools
import math
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import optimize, sparse

from peers.harness import Array, Record, parse_shape, selected


def incentives(u: Array, concept: str, profiles: Array) -> sparse.csc_array:
    """A column per action profile, a row per deviation; equilibria have A @ sigma <= 0."""
    shape, parts = u.shape[1:], []
    for i, m in enumerate(shape):
        stride = math.prod(shape[i + 1 :])
        own, payoffs = (profiles // stride % m)[:, None], u[i].ravel()
        gain = payoffs[profiles[:, None] + (np.arange(m) - own) * stride] - payoffs[profiles, None]
        told = own if concept == "ce" else np.zeros_like(own)
        csr = (gain.ravel(), (told * m + np.arange(m)).ravel(), np.arange(len(profiles) + 1) * m)
        parts.append(sparse.csr_array(csr, shape=(len(profiles), m * m if concept == "ce" else m)))
    matrix = sparse.hstack(parts, format="csr").T
    matrix.eliminate_zeros()
    return matrix


def highs(gain: Array, a: sparse.csc_array, mass: Array, variant: str, deadline: float) -> Any:
    options = {"presolve": "presolve" in variant, "time_limit": max(deadline - time.perf_counter(), 1e-3)}
    method = "highs-ipm" if "ipm" in variant else "highs-ds"
    result = optimize.linprog(-gain, a, np.zeros(a.shape[0]), mass[None], [1], method=method, options=options)
    if result.status:
        raise (TimeoutError if result.status == 1 else RuntimeError)(result.message)
    return result


def solve_lp(u: Array, concept: str, variant: str, limit: float) -> tuple[Array, float]:
    """The optimal distribution and the seconds spent in linprog."""
    deadline, welfare = time.perf_counter() + limit, u.sum(0).ravel()
    if "colgen" not in variant:
        a = incentives(u, concept, np.arange(welfare.size))
        start = time.perf_counter()
        return highs(welfare, a, np.ones_like(welfare), variant, deadline).x, time.perf_counter() - start
    # Column generation: solve on a few profiles, add those with a positive reduced cost.
    # A heavily penalised slack column keeps the restricted problem feasible.
    shape, solving = u.shape[1:], 0.0
    chunk = min(4 * sum(shape), welfare.size - 1)
    active = np.argpartition(-welfare, chunk)[:chunk]
    while True:
        a = incentives(u, concept, active)
        a = sparse.hstack([a, sparse.csc_array(-np.ones((a.shape[0], 1)))], format="csc")
        start = time.perf_counter()
        result = highs(np.append(welfare[active], -1e4), a, np.append(np.ones(len(active)), 0), variant, deadline)
        solving += time.perf_counter() - start
        reduced, duals = welfare + result.eqlin.marginals[0], result.ineqlin.marginals
        for i, m in enumerate(shape):
            prices, duals = np.split(duals, [m * m if concept == "ce" else m])
            prices = np.broadcast_to(prices.reshape(-1, m), (m, m))
            weights, t = prices - np.diag(prices.sum(1)), u[i].reshape(math.prod(shape[:i]), m, -1)
            reduced += (weights @ t if t.shape[2] > 1 else t[..., 0] @ weights.T).ravel()
        reduced[active] = 0
        best = np.argpartition(-reduced, chunk)[:chunk]
        if not (best := best[reduced[best] > 1e-7]).size:
            return np.bincount(active, result.x[:-1], welfare.size), solving
        active = np.append(active, best)


def equilibrium_gap(u: Array, sigma: Array, concept: str) -> float:
    """The best deviation's gain, straight from the definition."""
    gaps = []
    for i, m in enumerate(u.shape[1:]):
        told, plays = (np.moveaxis(t, i, 0).reshape(m, -1) for t in (sigma.reshape(u[i].shape), u[i]))
        value = np.einsum("as,bs->ab", told, plays)
        gaps.append((value.max(1).sum() if concept == "ce" else value.sum(0).max()) - value.trace())
    return float(max(gaps))


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shapes", nargs="+", default=["players=4,actions=10"])
    parser.add_argument("--concepts", nargs="+", choices=["cce", "ce"], default=["cce", "ce"])
    parser.add_argument("--limit", type=float, default=100, help="seconds allowed for one solve")


def records(args: argparse.Namespace) -> Iterator[Record]:
    names = [f"scipy/{v}" for v in ("ds", "ds-presolve", "ipm", "colgen-ds", "colgen-ipm")]
    for case, concept in itertools.product(args.shapes, args.concepts):
        shape = parse_shape(case)
        u = np.random.default_rng(args.seed).random((len(shape), *shape))
        optimum = None
        for peer, variant in selected(args, names):
            record = {"peer": peer, "variant": variant, "case": case, "dtype": "float64", "concept": concept}
            totals: list[float] = []
            solves: list[float] = []
            try:
                while not totals or sum(totals) < args.budget:
                    start = time.perf_counter()
                    sigma, seconds = solve_lp(u, concept, variant, args.limit)
                    totals.append(time.perf_counter() - start)
                    solves.append(seconds)
            except TimeoutError:
                yield record | {"timed_out_s": args.limit}
                continue
            welfare, gap = float(u.sum(0).ravel() @ sigma), equilibrium_gap(u, sigma, concept)
            optimum = optimum or welfare
            if max(gap, abs(sigma.sum() - 1), abs(welfare - optimum)) > 1e-5:
                raise AssertionError(f"{record}: gap {gap}, welfare {welfare} against {optimum}")
            yield record | {
                "median_ns": round(statistics.median(totals) * 1e9),
                "min_ns": round(min(totals) * 1e9),
                "solve_only_min_ns": round(min(solves) * 1e9),
                "samples": len(totals),
                "seed": args.seed,
                "welfare": welfare,
                "gap": gap,
                "support": int((sigma > 1e-9).sum()),
            }
