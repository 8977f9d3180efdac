"""Optimistic MWU in NumPy and QuantEcon."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from peers.harness import Array, Runner, aligned
from peers.problem import Problem, blocks


def runner(p: Problem, variant: str) -> Runner:
    """Prebound calls on preallocated views; QuantEcon replaces only the oracle."""
    matrices, steps, length = p.plan
    w, total = aligned(np.zeros((length, *p.tail), p.dtype)), p.edges[-1]
    x, v = w[:total], w[total : 2 * total]
    y, z, earned = (aligned(p.y) for _ in range(3))
    calls: list[Callable[[], Any]] = []

    def add(f: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        calls.append(functools.partial(f, *args, **kwargs))

    if variant == "payoff_vector":
        from quantecon.game_theory import Player

        def reward(player: Player, others: Any, out: Array) -> None:
            out[:] = player.payoff_vector(others)

        for i, (a, b) in enumerate(p.spans):
            order = [*range(i, p.n), *range(i)]
            others = [x[slice(*p.spans[j])] for j in order[1:]]
            player = Player(aligned(p.u[i].transpose(order)))
            add(reward, player, others if p.n > 2 else others[0], v[a:b])
    else:
        for kind, a, b, out, rows, cols in steps:
            right = w[b : b + cols]
            if kind == "outer":
                grid = w[out : out + rows * cols].reshape(rows, cols, *p.tail)
                add(np.multiply if p.tail else np.dot, w[a : a + rows, None], right[None], grid)
                continue
            left = matrices[a] if kind == "payoff" else w[a:][: rows * cols].reshape(rows, cols, *p.tail)
            if left.ndim == 3:
                add(np.einsum, "abr,br->ar", left, right, out=w[out : out + rows])
            elif p.tail:
                add(np.matmul, left, right, w[out : out + rows])
            else:
                add(left.dot, right, w[out : out + rows])

    def normalise(reduce: Any, apply: Any, out: Array) -> None:
        if not p.tail:
            per_player = np.empty(p.n, p.dtype)
            add(reduce.reduceat, z, np.array(p.edges[:-1]), 0, None, per_player)
            add(per_player.take, np.repeat(range(p.n), p.shape), None, v, "clip")
            add(apply, z, v, out)
            return
        for count, a, b in blocks(p):
            src, dst = (t[a:b].reshape(count, -1, p.runs) for t in (z, out))
            per_player = np.empty((count, 1, p.runs), p.dtype)
            add(reduce.reduce, src, 1, None, per_player, True)
            add(apply, src, per_player, dst)

    add(np.multiply, x, v, z)
    add(np.add, earned, z, earned)
    add(np.add, y, v, y)
    add(np.add, y, v, z)
    normalise(np.maximum, np.subtract, z)
    add(np.exp, z, z)
    normalise(np.add, np.divide, x)

    def run(rounds: int) -> tuple[Array, Array]:
        x[:], y[:], earned[:] = p.x, p.y, 0
        for _ in range(rounds):
            for call in calls:
                call()
        return x, earned

    return run
