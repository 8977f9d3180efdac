"""Log-sum-exp softmax of one vector."""

import argparse
import itertools
from collections.abc import Iterator

import numpy as np
from scipy import special

from peers.compiled import jax_function, numba_function
from peers.harness import DTYPES, Array, Record, Runner, aligned, check, measure, selected

PEERS = ["numba/polyexp", "numba/polyexp-chained", "jax/loop", "numpy/in-place", "scipy/special"]
NUMBA_LOOP = """
def loop(rounds, z, w):
    for _ in range(rounds):
        for k in range({m}):
            w[k] = z[k]{feedback}
        centre(w, 0, {m}, 1)
        exponentiate(w, {m})
        rescale(w, 0, {m}, 1)
    return w
"""


def runner(z: Array, peer: str, variant: str) -> Runner:
    if peer == "jax":
        import jax

        def loop(rounds: int, z: Array) -> Array:
            # Feeding each output into the next input keeps the softmax inside the loop.
            return jax.lax.fori_loop(0, rounds, lambda _, x: jax.nn.softmax(z + 1e-30 * x), z)

        logits = jax.numpy.asarray(z)
        compiled = jax_function(loop)
        return lambda rounds: compiled(rounds, logits).block_until_ready()
    out = aligned(z)
    if peer == "numba":
        # Unchained calls may overlap, as the engine's do. z and w might alias, so nothing is hoisted.
        feedback = " + real(1e-30) * w[k]" if "chained" in variant else ""
        repeat = numba_function(NUMBA_LOOP.format(m=len(z), feedback=feedback), z.dtype.name, True)
        return lambda rounds: repeat(rounds, z, out)

    def in_place(z: Array) -> Array:
        np.exp(np.subtract(z, z[z.argmax()], out), out)
        return np.multiply(out, 1 / np.add.reduce(out), out)

    softmax = in_place if peer == "numpy" else special.softmax

    def run(rounds: int) -> Array:
        for _ in range(rounds):
            x = softmax(z)
        return x

    return run


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lengths", nargs="+", type=int, default=[10, 100, 1000, 100000])
    parser.add_argument("--dtypes", nargs="+", choices=DTYPES, default=DTYPES[:1])


def records(args: argparse.Namespace) -> Iterator[Record]:
    for length, dtype in itertools.product(args.lengths, args.dtypes):
        z = aligned(np.random.default_rng(args.seed).normal(size=length).astype(dtype))
        want = np.exp(z.astype(float))
        for peer, variant in selected(args, PEERS):
            run = runner(z, peer, variant)
            check(run(2), want / want.sum(), dtype)
            record = {"peer": peer, "variant": variant, "case": str(length), "dtype": dtype}
            yield record | measure(run, args.budget)
