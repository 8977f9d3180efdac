"""Maximum-welfare CCE and CE by HiGHS."""

import argparse
import math
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import optimize, sparse

from peers.harness import Array, Record, selected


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
    if (left := deadline - time.perf_counter()) <= 0:
        raise TimeoutError
    options = {"presolve": "presolve" in variant, "time_limit": left}
    method = "highs-ipm" if "ipm" in variant else "highs-ds"
    result = optimize.linprog(-gain, a, np.zeros(a.shape[0]), mass[None], [1], method=method, options=options)
    if result.status:
        raise (TimeoutError if result.status == 1 else RuntimeError)(result.message)
    return result


def solve_lp(u: Array, concept: str, variant: str, limit: float) -> Array:
    """The optimal distribution."""
    deadline, welfare = time.perf_counter() + limit, u.sum(0).ravel()
    if "colgen" not in variant:
        a = incentives(u, concept, np.arange(welfare.size))
        return highs(welfare, a, np.ones_like(welfare), variant, deadline).x
    # Column generation: solve on a few profiles, add those with a positive reduced cost.
    # A heavily penalised slack column keeps the restricted problem feasible.
    shape = u.shape[1:]
    chunk = min(4 * sum(shape), welfare.size - 1)
    active = np.argpartition(-welfare, chunk)[:chunk]
    while True:
        a = incentives(u, concept, active)
        a = sparse.hstack([a, sparse.csc_array(-np.ones((a.shape[0], 1)))], format="csc")
        result = highs(np.append(welfare[active], -1e4), a, np.append(np.ones(len(active)), 0), variant, deadline)
        reduced, duals = welfare + result.eqlin.marginals[0], result.ineqlin.marginals
        for i, m in enumerate(shape):
            prices, duals = np.split(duals, [m * m if concept == "ce" else m])
            prices = np.broadcast_to(prices.reshape(-1, m), (m, m))
            weights, t = prices - np.diag(prices.sum(1)), u[i].reshape(math.prod(shape[:i]), m, -1)
            reduced += (weights @ t if t.shape[2] > 1 else t[..., 0] @ weights.T).ravel()
        reduced[active] = 0
        best = np.argpartition(-reduced, chunk)[:chunk]
        if not (best := best[reduced[best] > 1e-7]).size:
            return np.bincount(active, result.x[:-1], welfare.size)
        active = np.append(active, best)


def equilibrium_gap(u: Array, sigma: Array, concept: str) -> float:
    """The best deviation's gain relative to that player's range, straight from the definition."""
    gaps = []
    for i, m in enumerate(u.shape[1:]):
        told, plays = (np.moveaxis(t, i, 0).reshape(m, -1) for t in (sigma.reshape(u[i].shape), u[i]))
        value = np.einsum("as,bs->ab", told, plays) / (np.ptp(plays) or 1)
        gaps.append((value.max(1).sum() if concept == "ce" else value.sum(0).max()) - value.trace())
    return float(max(gaps))


def race(
    variants: list[list[str]],
    args: argparse.Namespace,
    solve: Callable[[str, float], Array],
    judge: Callable[[Array], float],
) -> Iterator[Record]:
    """Time each variant, and stop any that takes twice as long as the best. One that is stopped has no value."""
    limit = args.limit
    for peer, variant in variants:
        record: Record = {"peer": peer, "variant": variant, "case": args.game}
        times: list[float] = []
        try:
            while not times or sum(times) < args.budget:
                start = time.perf_counter()
                answer = solve(variant, limit)
                times.append(time.perf_counter() - start)
        except TimeoutError:
            pass
        if times:
            record["value"] = judge(answer)
        seconds = statistics.median_low(times or [limit])
        limit = min(limit, 2 * seconds)
        yield record | {"median_ns": round(seconds * 1e9), "samples": len(times)}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", required=True, help="a .npy file, players first")
    parser.add_argument("--concept", choices=["cce", "ce"], default="cce")
    parser.add_argument("--limit", type=float, default=100, help="seconds allowed for one solve")


def records(args: argparse.Namespace) -> Iterator[Record]:
    u = np.load(args.game)

    def judge(sigma: Array) -> float:
        if (miss := max(equilibrium_gap(u, sigma, args.concept), abs(sigma.sum() - 1))) > 1e-5:
            raise AssertionError(f"the answer misses by {miss}")
        return float(u.sum(0).ravel() @ sigma)

    names = [f"scipy/{v}" for v in ("colgen-ds", "ipm", "colgen-ipm", "ds", "ds-presolve")]
    variants = selected(args, names)
    yield from race(variants, args, lambda variant, limit: solve_lp(u, args.concept, variant, limit), judge)
