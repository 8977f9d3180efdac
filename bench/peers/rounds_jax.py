"""Optimistic MWU in JAX."""

import functools

import numpy as np

from peers.compiled import jax_function
from peers.harness import Array, Runner
from peers.problem import Problem, blocks


def runner(p: Problem, variant: str) -> Runner:
    """One jitted loop (the `while` that lax.scan lowers to); sums as dots, reductions or unrolled."""
    import jax
    import jax.numpy as jnp

    matrices, steps, _ = p.plan
    total = p.edges[-1]

    def softmax(z: Array) -> Array:
        if "unrolled" not in variant or z.shape[1] > 32:
            return jax.nn.softmax(z, 1)
        e = jnp.exp(z - functools.reduce(jnp.maximum, jnp.split(z, z.shape[1], 1)))
        return e / sum(jnp.split(e, z.shape[1], 1))

    def one_round(us: list[Array], x: Array, y: Array, earned: Array) -> tuple[Array, ...]:
        tail, w = x.shape[1:], {0: x}

        def read(at: int, count: int) -> Array:
            base = max(k for k in w if k <= at)
            return w[base][at - base :][:count]

        for kind, a, b, out, rows, cols in steps:
            right = read(b, cols)
            if kind == "outer":
                w[out] = (read(a, rows)[:, None] * right).reshape(-1, *tail)
                continue
            left = us[a] if kind == "payoff" else read(a, rows * cols).reshape(rows, cols, *tail)
            if left.ndim == 2 and ("dot" in variant or tail):
                w[out] = left @ right
            elif "unrolled" in variant and cols <= 32:
                w[out] = sum(left[:, j] * right[j] for j in range(cols))
            else:
                w[out] = (left * right).sum(1)
        v = jnp.concatenate([w[total + a] for a, _ in p.spans])
        z = y + v + v
        parts = [softmax(z[a:b].reshape(k, -1, *tail)) for k, a, b in blocks(p)]
        return jnp.concatenate([s.reshape(-1, *tail) for s in parts]), y + v, earned + x * v

    vmap = "vmap" in variant
    step = jax.vmap(one_round, (0 if p.distinct else None, 0, 0, 0)) if vmap else one_round
    us = [jnp.asarray(np.moveaxis(u, -1, 0) if vmap and p.distinct else u) for u in matrices]
    start = tuple(jnp.asarray(a.T if vmap else a) for a in (p.x, p.y, np.zeros_like(p.x)))

    def loop(rounds: int, us: list[Array], state: tuple[Array, ...]) -> tuple[Array, Array]:
        x, _, earned = jax.lax.fori_loop(0, rounds, lambda _, s: step(us, *s), state)
        return (x.T, earned.T) if vmap else (x, earned)

    compiled = jax_function(loop)
    return lambda rounds: [a.block_until_ready() for a in compiled(rounds, us, start)]
