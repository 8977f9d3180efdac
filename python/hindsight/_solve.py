"""Finding equilibria."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._answer import Answer, as_handle, describe
from ._arrays import Floats, Shape, address, floats, read, read_profile, segments, words
from ._game import Game, Payoffs, as_game
from ._library import JOINT, MARGINALS, PAYOFFS, Handle, InputError, Options, Summary, library
from ._options import OnProgress, call_watched, new_options, positive, set_array


class Solution(Answer):
    """A joint distribution and its certificate.

    Attributes:
        met: Whether it is what was asked for. If not, it is the best so far, and `status` says why.
        gap: The most that any player gains by deviating from it, in the payoffs' own units.
        relative_gap: The same, as a share of each player's own payoff range.
        exact: Whether it is an equilibrium up to rounding.
        payoffs: Each player's expected payoff; `welfare` is their sum.
        marginals: How often each player plays each action.
        value, bound: What a selection measures, and the dual bound on it; NaN without a selection.
    """

    def __init__(self, handle: Handle, actions: Shape, summary: Summary) -> None:
        super().__init__(handle, actions)
        self.met: bool = bool(summary.met)
        self.status: str = summary.status.decode()
        self.gap: float = summary.gap
        self.relative_gap: float = summary.relative_gap
        self.exact: bool = bool(summary.exact)
        self.payoffs: Floats = read(handle, PAYOFFS, len(actions))
        self.welfare: float = summary.welfare
        self.marginals: list[Floats] = read_profile(handle, MARGINALS, actions)
        self.value: float = summary.value
        self.bound: float = summary.bound
        self.method: str = summary.method.decode()
        self.rounds: int = summary.rounds
        self.oracle_calls: int = summary.oracle_calls

    def __repr__(self) -> str:
        return describe(self, "status", "gap", "payoffs", "method")


def solve(
    payoffs: Game | Payoffs,
    concept: str = "cce",
    eps: float = 1e-6,
    select: str = "any",
    timeout: float | None = None,
    *,
    slack: float = 0.0,
    weights: ArrayLike | None = None,
    objective: ArrayLike | None = None,
    minimize: bool = False,
    warm: Answer | ArrayLike | None = None,
    learner: str | None = None,
    eta: ArrayLike | None = None,
    rounds: float | None = None,
    progress: OnProgress | None = None,
    threads: int | None = None,
    precision: int = 64,
    kernel: str | None = None,
) -> Solution:
    """Finds an equilibrium. Reaching a limit is no error: check the solution's `met`.

    Args:
        concept: "cce" for a coarse correlated equilibrium, "ce" for a correlated one.
        eps: The gap to reach, relative to each player's own payoff range.
        select: "any", or the one of greatest "welfare", "entropy" or "gini".
        timeout: A limit in seconds. `rounds` limits the rounds of learning.
        slack: Lets entropy and gini pick among distributions with this relative gap.
        weights, objective, minimize: These select by welfare, but with a weight for each player,
            or with a value for each profile in its place, or its least.
        warm: A solution or joint distribution to start from, perhaps of a smaller game.
        learner, eta: A learner to use alone, and its step.
        progress: Is called about every 50 ms. An exception from it cancels the call.
    """
    game = as_game(payoffs)
    options = new_options(threads, precision, kernel, timeout, learner, rounds, eta)
    _set_goal(options, game.actions, concept, eps, select, slack, weights, objective, minimize)
    if warm is not None:
        options.warm = options.warm_owner = as_handle(warm)
    summary, answer = Summary(), Handle()
    call_watched(options, progress, library().hindsight_solve, game._handle, options, summary, answer)
    return Solution(answer, game.actions, summary)


def _set_goal(
    options: Options,
    actions: Shape,
    concept: str,
    eps: float,
    select: str,
    slack: float,
    weights: ArrayLike | None,
    objective: ArrayLike | None,
    minimize: bool,
) -> None:
    if select == "any" and (minimize or weights is not None or objective is not None):
        select = "welfare"
    options.kind, options.select = concept.encode(), select.encode()
    options.eps, options.slack, options.minimize = positive(eps, "eps"), slack, bool(minimize)
    if weights is not None:
        set_array(options, "weights", weights)
    if objective is not None:
        objective = floats(objective, "the objective")
        if objective.shape != actions:
            raise InputError(f"the objective has the shape {objective.shape}, and the game {actions}")
        set_array(options, "objective", objective)


class Solutions:
    """The figures and distributions of `Solution` for many games, each with the game as its first axis."""

    def __init__(self, handle: Handle, actions: Shape, summaries: NDArray[np.void]) -> None:
        count = len(summaries)
        self.met: NDArray[np.bool_] = summaries["met"].astype(bool)
        self.gap: Floats = summaries["gap"].copy()
        self.relative_gap: Floats = summaries["relative_gap"].copy()
        self.exact: NDArray[np.bool_] = summaries["exact"].astype(bool)
        self.welfare: Floats = summaries["welfare"].copy()
        self.value: Floats = summaries["value"].copy()
        self.bound: Floats = summaries["bound"].copy()
        self.joint: Floats = read(handle, JOINT, (count, *actions))
        self.payoffs: Floats = read(handle, PAYOFFS, (count, len(actions)))
        flat = read(handle, MARGINALS, (count, sum(actions)))
        self.marginals: list[Floats] = [flat[:, segment] for segment in segments(actions)]

    def __len__(self) -> int:
        return len(self.met)

    def __repr__(self) -> str:
        return f"Solutions({len(self)} games, {self.met.sum()} met)"


_SUMMARY = np.dtype(Summary)


def solve_many(
    payoffs: ArrayLike,
    concept: str = "cce",
    eps: float = 1e-6,
    select: str = "any",
    timeout: float | None = None,
    *,
    slack: float = 0.0,
    weights: ArrayLike | None = None,
    objective: ArrayLike | None = None,
    minimize: bool = False,
    threads: int | None = None,
    kernel: str | None = None,
) -> Solutions:
    """Solves games shaped (count, n, m1, ..., mn) in one call, on all cores, as `solve` would.

    The timeout is for the whole call, and raises TimeoutError if games are left untried.
    """
    stack = floats(payoffs, "the payoffs")
    if stack.ndim < 3 or stack.shape[1] != stack.ndim - 2 or 0 in stack.shape[1:]:
        raise InputError(f"many games' payoffs must have the shape (count, n, m1, ..., mn), not {stack.shape}")
    count, players, *_ = stack.shape
    actions = stack.shape[2:]
    options = new_options(threads, kernel=kernel, timeout=timeout)
    _set_goal(options, actions, concept, eps, select, slack, weights, objective, minimize)
    summaries, answer = np.empty(count, _SUMMARY), Handle()
    games = (count, players, words(actions), address(stack), stack.size)
    call_watched(options, None, library().hindsight_solve_many, *games, options, summaries.ctypes.data, answer)
    return Solutions(answer, actions, summaries)
