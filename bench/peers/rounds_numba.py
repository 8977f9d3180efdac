"""Optimistic MWU in Numba."""

import numpy as np

from peers.compiled import numba_function
from peers.harness import Array, Runner, aligned
from peers.problem import Problem


def runner(p: Problem, variant: str) -> Runner:
    """The plan as straight-line source, so that every size is a compile-time constant."""
    matrices, steps, length = p.plan
    R, count = p.runs, p.x.size
    y, earned = (-(-length // 16) * 16 * R + k * count for k in range(2))
    lines = []
    for kind, a, b, out, rows, cols in steps:
        source = f"u{a}, 0" if kind == "payoff" else f"w, {a}"
        name = kind if kind != "payoff" else "blas" if "blas" in variant else "matvec"
        lines.append(f"{name}({source}, w, {b}, {out}, {rows}, {cols}, {R})")
    lines.append(f"account(w, {count}, {y}, {earned})")
    lines += [f"centre(w, {a}, {b - a}, {R})" for a, b in p.spans]
    lines.append(f"exponentiate(w, {count})")
    lines += [f"rescale(w, {a}, {b - a}, {R})" for a, b in p.spans]
    program = f"def loop(rounds, u0, u1, w):\n for _ in range(rounds): {'; '.join(lines)}"
    loop = numba_function(program, p.dtype, "polyexp" in variant)
    w, us = aligned(np.zeros(earned + count, p.dtype)), [u.ravel() for u in matrices]

    def run(rounds: int) -> tuple[Array, Array]:
        w[:count], w[y:earned], w[earned:] = p.x.ravel(), p.y.ravel(), 0
        loop(rounds, *us, w)
        return w[:count], w[earned:]

    return run
