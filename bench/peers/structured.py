"""One round of optimistic MWU on a polymatrix or congestion game, with no tensor.

Games are drawn as the engine's generators draw them. A round's time does not depend on the payoffs.
"""

import argparse
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from peers.compiled import numba_function
from peers.harness import Array, Record, Runner, aligned, check, measure, selected

PEERS = {
    "polymatrix": ["numba/rows", "numba/columns", "numba/gathered", "scipy/bsr", "scipy/csr"],
    "congestion": ["numba/by-player", "numba/by-resource", "scipy/csr"],
}
STEP = 1e-6  # folded into the payoffs; too small for any action to die

# The work array w holds the strategies, the rewards, their sums and the earnings.
NUMBA_ROUND = """
import numpy as np
ix = np.uint64
N, M, COUNT = {n}, {m}, {n} * {m}
def loop(rounds, w, scratch, {names}):
    x, v = w[:COUNT], w[COUNT : 2 * COUNT]
    for _ in range(rounds):
{rewards}
        account(w, COUNT, 2 * COUNT, 3 * COUNT)
        for i in range(N):
            centre(w, i * M, M, 1)
        exponentiate(w, COUNT)
        for i in range(N):
            rescale(w, i * M, M, 1)
"""


@dataclass
class Method:
    """Rewards as a function of the strategies, or as Numba source with the arrays that it reads."""

    function: Callable[[Array], Array] | None = None
    source: str = ""
    arrays: dict[str, Array] | None = None
    scratch: int = 1


def each(template: str, count: int, separator: str = "; ") -> str:
    """Unroll a statement, so that its sums stay in registers."""
    return separator.join(template.replace("#", str(k)) for k in range(count))


class Polymatrix:
    def __init__(self, rng: np.random.Generator, players: int, actions: int, degree: int = 0) -> None:
        self.n, self.m = players, actions
        pairs = players * (players - 1) // 2
        chosen = rng.choice(pairs, min(players * degree // 2, pairs) or pairs, replace=False)
        high = ((1 + np.sqrt(1 + 8.0 * chosen)) // 2).astype(int)
        low = chosen - high * (high - 1) // 2
        graph = sparse.csr_array((np.ones(2 * len(low)), (np.r_[low, high], np.r_[high, low])), (players, players))
        self.first, self.other = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32)
        self.blocks = aligned(STEP * rng.random((len(self.other), actions, actions)))

    def reference(self, x: Array) -> Array:
        v = np.zeros_like(x)
        owner = np.repeat(np.arange(self.n), np.diff(self.first))
        np.add.at(v, owner, np.einsum("eab,eb->ea", self.blocks, x[self.other]))
        return v

    def method(self, peer: str, variant: str) -> Method:
        m, size = self.m, self.n * self.m
        if peer == "scipy":
            blocks = sparse.bsr_array((self.blocks, self.other, self.first), (size, size))
            return Method(blocks.asformat(variant).dot)
        if variant == "gathered":  # one wide matrix for each player
            payoffs = np.concatenate([b.transpose(1, 0, 2).ravel() for b in np.split(self.blocks, self.first[1:-1])])
            source = """
for i in range(N):
    start, width = np.int64(first[i]), np.int64(first[i + 1] - first[i]) * M
    for e in range(width // M):
        for b in range(M):
            scratch[ix(e * M + b)] = x[ix(other[ix(start + e)] * M + b)]
    for a in range(M):
        s = 0.0
        for c in range(width):
            s += u[ix(start * M * M + a * width + c)] * scratch[ix(c)]
        v[ix(i * M + a)] = s"""
        else:
            payoffs = self.blocks if variant == "rows" else self.blocks.transpose(0, 2, 1)
            place = "# * M + b" if variant == "rows" else "b * M + #"
            source = f"""
for i in range(N):
    {each("s# = 0.0", m)}
    for e in range(np.int64(first[i]), np.int64(first[i + 1])):
        j = other[ix(e)] * M
        for b in range(M):
            p = x[ix(j + b)]
            {each(f"s# += p * u[ix(e * M * M + {place})]", m)}
    {each("v[ix(i * M + #)] = s#", m)}"""
        arrays = {"u": aligned(payoffs).ravel(), "first": self.first, "other": self.other}
        return Method(source=source, arrays=arrays, scratch=size)


class Congestion:
    """A cost is a sum of weights[k] * binomial(others, k), so its expectation needs only power sums.

    A slot is a player and a resource that they can use; q is the chance that they do.
    """

    def __init__(
        self, rng: np.random.Generator, players: int, actions: int, resources: int, length: int, power: int
    ) -> None:
        self.n, self.m, self.resources, self.power = players, actions, resources, power
        self.routes = np.array([rng.choice(resources, length, replace=False) for _ in range(players * actions)])
        average = max(players * length / resources, 1)
        self.weights = -STEP * rng.random((resources, power + 1)) / average ** np.arange(power + 1)

    def reference(self, x: Array) -> Array:
        q = np.zeros((self.n, self.resources))
        players = np.repeat(np.arange(self.n), self.m)[:, None]
        np.add.at(q, (players, self.routes), x.reshape(-1, 1))
        # Sums of products over the players before each one, and over those after.
        before, after = np.zeros((2, self.n + 1, self.resources, self.power + 1))
        for sums, order in (before, q), (after, q[::-1]):
            sums[:, :, 0] = 1
            for i, row in enumerate(order):
                sums[i + 1, :, 1:] = sums[i, :, 1:] + row[:, None] * sums[i, :, :-1]
        costs = sum(
            self.weights[:, j + k] * before[:-1, :, j] * after[-2::-1, :, k]
            for j, k in itertools.product(range(self.power + 1), repeat=2)
            if j + k <= self.power
        )
        return np.asarray(costs)[players, self.routes].sum(1).reshape(x.shape)

    def coefficients(self, indent: str) -> str:
        """Source that turns power sums p and weights d into a polynomial c in a user's own q."""
        lines = ["e0 = 1.0"]
        for k in range(1, self.power + 1):
            terms = " + ".join(f"{(-1) ** (j - 1)} * e{k - j} * p{j - 1}" for j in range(1, k + 1))
            lines.append(f"e{k} = ({terms}) / {k}")
        for j in range(self.power + 1):
            terms = " + ".join(f"d[ix(r * {self.power + 1} + {k})] * e{k - j}" for k in range(j, self.power + 1))
            lines.append(f"c{j} = {(-1) ** j} * ({terms})")
        return f"\n{indent}".join(lines)

    def method(self, peer: str, variant: str) -> Method:
        power, length = self.power, self.routes.shape[1]
        players = np.repeat(np.arange(self.n), self.m)[:, None]
        by_player = variant == "by-player"
        keys = players * self.resources + self.routes if by_player else self.routes * self.n + players
        kept, slots = np.unique(keys.ravel(), return_inverse=True)
        resource = kept % self.resources if by_player else kept // self.n
        if peer == "scipy":
            uses = sparse.csr_array((np.ones(slots.size), slots, np.arange(0, slots.size + 1, length)))
            return Method(partial(self.sparse_rewards, uses, uses.T.tocsr(), np.unique_counts(resource)))
        spread = f"""
scratch[:] = 0
for a in range(COUNT):
    p = x[a]
    {each(f"scratch[slots[ix(a * {length} + #)]] += p", length)}"""
        collect = f"""
for a in range(COUNT):
    v[a] = {each(f"scratch[slots[ix(a * {length} + #)]]", length, " + ")}"""
        horner = each("c# + q * (", power, "") + f"c{power}" + ")" * power
        arrays = {"slots": slots.astype(np.uint32), "d": self.weights.ravel()}
        if by_player:
            arrays |= {"resource": resource.astype(np.uint32), "sums": np.zeros((self.resources, power + 1)).ravel()}
            middle = f"""
sums[:] = 0
for s in range(len(scratch)):
    q, r = scratch[s], resource[s] * {power + 1}
    {each("sums[ix(r + #)] += q ** (# + 1)", power)}
for r in range({self.resources}):
    {each(f"p# = sums[ix(r * {power + 1} + #)]", power)}
    {self.coefficients("    ")}
    {each(f"sums[ix(r * {power + 1} + #)] = c#", power + 1)}
for s in range(len(scratch)):
    q, r = scratch[s], resource[s] * {power + 1}
    {each("c# = sums[ix(r + #)]", power + 1)}
    scratch[s] = {horner}"""
        else:
            arrays["first"] = np.searchsorted(resource, np.arange(self.resources + 1))
            middle = f"""
for r in range({self.resources}):
    {each("p# = 0.0", power)}
    for s in range(first[r], first[r + 1]):
        q = scratch[ix(s)]
        {each("p# += q ** (# + 1)", power)}
    {self.coefficients("    ")}
    for s in range(first[r], first[r + 1]):
        q = scratch[ix(s)]
        scratch[ix(s)] = {horner}"""
        return Method(source=spread + middle + collect, arrays=arrays, scratch=len(kept))

    def sparse_rewards(self, uses: Array, transposed: Array, groups: Array, x: Array) -> Array:
        q, starts = transposed @ x, np.cumsum(groups.counts) - groups.counts
        p = [np.add.reduceat(q**k, starts) for k in range(1, self.power + 1)]
        e = [np.ones(len(starts))]
        for k in range(1, self.power + 1):
            e.append(sum((-1) ** j * e[k - 1 - j] * p[j] for j in range(k)) / k)
        costs, d = np.zeros_like(q), self.weights[groups.values]
        for j in range(self.power, -1, -1):
            costs *= q
            costs += np.repeat(math.pow(-1, j) * sum(d[:, k] * e[k - j] for k in range(j, len(e))), groups.counts)
        return uses @ costs


def runner(start: Array, method: Method) -> Runner:
    """Plays rounds on from where it stopped, and returns the last rewards."""
    (n, m), count = start.shape, start.size
    w = aligned(np.concatenate([start.ravel(), np.zeros(3 * count)]))
    x, v, y, earned = w.reshape(4, count)
    function, arrays, scratch = method.function, method.arrays or {}, aligned(np.zeros(method.scratch))

    def in_numpy(rounds: int) -> Array:
        assert function
        for _ in range(rounds):
            v[:] = function(x)
            np.add(earned, x * v, earned)
            z = np.add(np.add(y, v, y), v).reshape(n, m).T.copy()  # long rows reduce faster
            np.exp(z - z.max(0), z)
            x.reshape(n, m).T[:] = z / z.sum(0)
        return v

    if function:
        return in_numpy
    rewards = method.source.replace("\n", "\n        ")
    loop = numba_function(NUMBA_ROUND.format(n=n, m=m, names=", ".join(arrays), rewards=rewards), "float64", True)

    def in_numba(rounds: int) -> Array:
        loop(rounds, w, scratch, *arrays.values())
        return v

    return in_numba


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", nargs="+", default=["polymatrix:players=10000,actions=10,degree=8"])


def records(args: argparse.Namespace) -> Iterator[Record]:
    for spec in args.games:
        name, fields = spec.split(":")
        sizes = {key: int(value) for key, value in (field.split("=") for field in fields.split(","))}
        rng = np.random.default_rng(args.seed)
        game = Polymatrix(rng, **sizes) if name == "polymatrix" else Congestion(rng, **sizes)
        start = rng.dirichlet(np.ones(game.m), game.n)
        want, best = game.reference(start).ravel(), math.inf
        for peer, variant in selected(args, PEERS[name]):
            run = runner(start, game.method(peer, variant))
            check(run(1), want, "float64")
            timing = measure(run, args.budget, best_ns=best)
            best = min(best, timing["median_ns"])
            yield {"peer": peer, "variant": variant, "case": spec} | timing
