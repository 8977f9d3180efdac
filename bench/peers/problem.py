"""A game, a starting state, and the plan by which every peer contracts it.

One round of optimistic MWU, with the step size folded into the payoffs:

    v = oracle(x);  earned += x * v;  y += v;  x = softmax(y + v)

A player's regret is then (max(y - y0) - sum(earned)) / ETA.
"""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from peers.harness import Array, Shape, aligned

ETA = 0.05


@dataclass
class Problem:
    """State vectors concatenate the players' actions; a batch adds a last axis of runs."""

    shape: Shape
    dtype: str
    runs: int = 1
    distinct: bool = False  # one game per run
    seed: int = 0

    def __post_init__(self) -> None:
        rng = np.random.default_rng(self.seed)
        self.n = len(self.shape)
        self.tail = (self.runs,) if self.runs > 1 else ()
        self.edges = [0, *itertools.accumulate(self.shape)]
        self.spans = list(itertools.pairwise(self.edges))
        games = self.tail if self.distinct else ()
        self.u = rng.uniform(-ETA, ETA, (self.n, *self.shape, *games)).astype(self.dtype, copy=False)
        self.y = rng.normal(size=(self.edges[-1], *self.tail)).astype(self.dtype)
        self.x = self.softmax(self.y)

    def softmax(self, z: Array) -> Array:
        return np.concatenate([special.softmax(z[a:b], axis=0) for a, b in self.spans])

    def reference(self, rounds: int) -> tuple[Array, Array]:
        """Strategies and earnings of the last run: float64, one contraction per opponent."""
        u = np.asarray(self.u[..., -1] if self.distinct else self.u, float)
        x, y = (a.reshape(len(a), -1)[:, -1].astype(float) for a in (self.x, self.y))
        earned = np.zeros_like(x)
        for _ in range(rounds):
            v = np.empty_like(x)
            for i, (a, b) in enumerate(self.spans):
                t = u[i]
                for c, d in self.spans[:i]:
                    t = np.tensordot(x[c:d], t, 1)
                for c, d in reversed(self.spans[i + 1 :]):
                    t = np.tensordot(t, x[c:d], 1)
                v[a:b] = t
            earned, y, x = earned + x * v, y + v, self.softmax(y + 2 * v)
        return x, earned

    @functools.cached_property
    def plan(self) -> tuple[list[Array], list[tuple[Any, ...]], int]:
        """The oracle as two payoff matrices, a list of steps and a workspace length.

        Contracting half the players' payoffs with the Kronecker product of the other
        half's strategies leaves a smaller game, so the plan recurses. Payoffs are laid
        out once, so that each is read once per round and nothing is transposed.
        A step is (kind, a, b, out, rows, cols); a, b and out are workspace offsets,
        except that a "payoff" step's a picks a matrix. The workspace starts with x, v.
        """
        steps: list[tuple[Any, ...]] = []
        orders: dict[int, list[int]] = {}
        top = 2 * self.edges[-1]

        def size(group: range) -> int:
            return math.prod(self.shape[i] for i in group)

        def reserve(count: int) -> int:
            nonlocal top
            at = -(-top // 16) * 16
            top = at + count
            return at

        def halves(group: range) -> tuple[range, range]:
            cuts = ((group[:h], group[h:]) for h in range(1, len(group)))
            return min(cuts, key=lambda cut: sum(len(g) * size(g) for g in cut))

        @functools.cache
        def kron(group: range) -> int:
            if len(group) == 1:
                return self.edges[group[0]]
            a, b = halves(group)
            steps.append(("outer", kron(a), kron(b), out := reserve(size(group)), size(a), size(b)))
            return out

        def contract(group: range, at: int | None, done: list[int]) -> None:
            if len(group) == 1:
                orders[group[0]] = [group[0], *done]
                return
            for k, (own, other) in enumerate(itertools.permutations(halves(group))):
                rows = len(own) * size(own)
                out = reserve(rows) if len(own) > 1 else self.edges[-1] + self.edges[own[0]]
                skip = (own[0] - group[0]) * size(group)
                source = ("payoff", k) if at is None else ("matvec", at + skip)
                steps.append((*source, kron(other), out, rows, size(other)))
                contract(own, out, [*other, *done])

        contract(range(self.n), None, [])
        games = self.u.shape[self.n + 1 :]
        matrices = []
        for own, other in itertools.permutations(halves(range(self.n))):
            parts = [self.u[i].transpose(orders[i] + [self.n] * len(games)) for i in own]
            flat = [part.reshape(-1, size(other), *games) for part in parts]
            matrices.append(aligned(np.concatenate(flat)))
        return matrices, steps, top


def blocks(p: Problem) -> list[tuple[int, int, int]]:
    """(players, start, end) of the state slices that can be normalised in one call."""
    return [(p.n, 0, p.edges[-1])] if len(set(p.shape)) == 1 else [(1, a, b) for a, b in p.spans]
