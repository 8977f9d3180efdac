"""The pieces from which the Numba peers are assembled."""

import functools
import math
from typing import Any

import numpy as np

from peers.harness import Array


@functools.cache
def build(dtype: str, polynomial_exp: bool) -> dict[str, Any]:
    """Inlined loops over flat arrays, R runs wide. Unsigned indices let LLVM vectorise."""
    import numba

    kernel = numba.njit(fastmath=True, error_model="numpy", forceinline=True)
    real, ix = np.dtype(dtype).type, np.uint64
    bits: Any = np.int64 if dtype == "float64" else np.int32
    shift, bias, degree = (52, 1023, 12) if dtype == "float64" else (23, 127, 6)
    taylor = tuple(real(1 / math.factorial(k)) for k in range(degree, -1, -1))

    @kernel
    def exp(t: Array) -> Array:  # for t <= 0; Numba's own exp is a scalar libm call
        if not polynomial_exp:
            return np.exp(t)
        t = max(t, real((1 - bias) * math.log(2)))
        k = np.rint(t * real(1 / math.log(2)))
        r, s = t - k * real(math.log(2)), real(0)
        for c in taylor:
            s = s * r + c
        return s * bits((bits(k) + bias) << shift).view(real)

    @kernel
    def outer(src: Array, a: int, w: Array, b: int, out: int, rows: int, cols: int, R: int) -> None:
        for i in range(rows):
            for j in range(cols):
                for r in range(R):
                    w[ix((out + i * cols + j) * R + r)] = src[ix((a + i) * R + r)] * w[ix((b + j) * R + r)]

    @kernel
    def matvec(src: Array, a: int, w: Array, b: int, out: int, rows: int, cols: int, R: int) -> None:
        for i in range(rows):
            if R == 1 or cols <= 32:
                for r in range(R):
                    s = real(0)
                    for j in range(cols):
                        s += src[ix((a + i * cols + j) * R + r)] * w[ix((b + j) * R + r)]
                    w[ix((out + i) * R + r)] = s
                continue
            for r in range(R):
                w[ix((out + i) * R + r)] = 0
            for j in range(cols):
                for r in range(R):
                    w[ix((out + i) * R + r)] += src[ix((a + i * cols + j) * R + r)] * w[ix((b + j) * R + r)]

    @kernel
    def blas(src: Array, a: int, w: Array, b: int, out: int, rows: int, cols: int, R: int) -> None:
        left, right, dst = src.reshape(rows, cols), w[b * R : (b + cols) * R], w[out * R : (out + rows) * R]
        if R == 1:
            np.dot(left, right, dst)
        else:
            np.dot(left, right.reshape(cols, R), dst.reshape(rows, R))

    @kernel
    def account(w: Array, count: int, y: int, earned: int) -> None:
        for k in range(count):
            v = w[ix(count + k)]
            w[ix(earned + k)] += w[ix(k)] * v
            w[ix(y + k)] += v
            w[ix(k)] = w[ix(y + k)] + v

    @kernel
    def centre(w: Array, a: int, m: int, R: int) -> None:
        for r in range(R):
            peak = w[ix(a * R + r)]
            for j in range(1, m):
                peak = max(peak, w[ix((a + j) * R + r)])
            for j in range(m):
                w[ix((a + j) * R + r)] -= peak

    @kernel
    def exponentiate(w: Array, count: int) -> None:
        for k in range(count):
            w[ix(k)] = exp(w[ix(k)])

    @kernel
    def rescale(w: Array, a: int, m: int, R: int) -> None:
        for r in range(R):
            s = real(0)
            for j in range(m):
                s += w[ix((a + j) * R + r)]
            s = real(1) / s
            for j in range(m):
                w[ix((a + j) * R + r)] *= s

    return {"real": real} | {f.__name__: f for f in (outer, matvec, blas, account, centre, exponentiate, rescale)}
