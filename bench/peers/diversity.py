"""Maximum-entropy and maximum-Gini CCE and CE by SciPy's L-BFGS-B, on the dual that Hindsight minimises."""

import argparse
import math
import time
from collections.abc import Iterator

import numpy as np
from scipy import optimize

from peers.harness import Array, Record, selected
from peers.lp import equilibrium_gap, race

TOLERANCE = 1e-6


class Dual:
    """A variable for each deviation, and for Gini one more for the sum. Gains are relative to each player's range."""

    def __init__(self, u: Array, concept: str, measure: str, slack: float) -> None:
        self.shape, self.concept, self.measure = u.shape[1:], concept, measure
        self.u = [(t / (np.ptp(t) or 1)).reshape(math.prod(self.shape[:i]), self.shape[i], -1) for i, t in enumerate(u)]
        self.turned = [np.ascontiguousarray(t.transpose(0, 2, 1)) for t in self.u]
        self.groups = [m if concept == "ce" else 1 for m in self.shape]
        self.limits = np.concatenate([np.full(g * m, slack / g) for g, m in zip(self.groups, self.shape, strict=True)])
        self.x = np.empty(u[0].size)

    def price(self, y: Array) -> Array:
        """Minus y A, in the memory of x."""
        scores = self.x
        scores.fill(0)
        for t, groups in zip(self.u, self.groups, strict=True):
            m, view = t.shape[1], scores.reshape(t.shape)
            prices, y = y[: groups * m].reshape(groups, m), y[groups * m :]
            if groups == 1 and m > 16:
                view += prices.sum() * t
                view -= prices @ t if t.shape[2] > 1 else (t[..., 0] @ prices.T)[..., None]
            else:
                mix = np.eye(m) * prices.sum(1) - prices
                view += mix @ t if t.shape[2] > 1 else (t[..., 0] @ mix.T)[..., None]
        return scores

    def gains(self, x: Array) -> Array:
        parts = []
        for t, turned in zip(self.u, self.turned, strict=True):
            m, view = t.shape[1], x.reshape(t.shape)
            if self.concept == "cce":
                others = np.ones(m) @ view if t.shape[2] > 1 else view[..., 0] @ np.ones(m)
                parts.append(others.ravel() @ turned.reshape(-1, m) - x @ t.ravel())
            else:
                values = (view @ turned).sum(0) if t.shape[2] > 1 else view[..., 0].T @ t[..., 0]
                parts.append((values - values.diagonal()[:, None]).ravel())
        return np.concatenate(parts)

    def __call__(self, y: Array) -> tuple[float, Array]:
        x = self.price(y)
        if self.measure == "entropy":
            x -= (peak := x.max())
            np.exp(x, out=x)
            x /= (total := x.sum())
            return peak + math.log(total) + y @ self.limits, self.limits - self.gains(x)
        x += 1 - y[-1]
        np.maximum(x, 0, out=x)
        x /= x.size
        return x.size * (x @ x) / 2 + y[:-1] @ self.limits + y[-1], np.append(self.limits - self.gains(x), 1 - x.sum())


def select(u: Array, args: argparse.Namespace, limit: float) -> Array:
    dual, deadline = Dual(u, args.concept, args.measure, args.slack), time.perf_counter() + limit

    def watch(_: Array) -> None:
        if time.perf_counter() > deadline:
            raise TimeoutError

    lower = np.append(np.zeros_like(dual.limits), [-np.inf] * (args.measure == "gini"))
    options = {"gtol": TOLERANCE, "ftol": 0, "maxiter": 10**9, "maxfun": 10**9}
    start, bounds = np.zeros_like(lower), optimize.Bounds(lower, np.inf)
    optimize.minimize(dual, start, jac=True, method="L-BFGS-B", bounds=bounds, callback=watch, options=options)
    return dual.x / dual.x.sum()


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", required=True, help="a .npy file, players first")
    parser.add_argument("--concept", choices=["cce", "ce"], default="cce")
    parser.add_argument("--measure", choices=["entropy", "gini"], default="entropy")
    parser.add_argument("--slack", type=float, default=0)
    parser.add_argument("--limit", type=float, default=100, help="seconds allowed for one solve")


def records(args: argparse.Namespace) -> Iterator[Record]:
    u = np.load(args.game)

    def judge(x: Array) -> float:
        # L-BFGS-B holds each gain to the tolerance, and the gap of a CE adds up one for each action.
        if (gap := equilibrium_gap(u, x, args.concept)) > args.slack + 2 * TOLERANCE * max(u.shape[1:]):
            raise AssertionError(f"the gap is {gap}")
        return float(1 - x @ x if args.measure == "gini" else -x[x > 0] @ np.log(x[x > 0]))

    yield from race(selected(args, ["scipy/l-bfgs-b"]), args, lambda _, limit: select(u, args, limit), judge)
