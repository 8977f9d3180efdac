"""Learners: in self-play, and stepped by hand."""

import ctypes
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._answer import Answer, describe
from ._arrays import Floats, Shape, address, flatten, floats, read, read_profile, view
from ._game import Game, Payoffs, as_game
from ._library import LAST, PAYOFFS, REGRET, Handle, InputError, Summary, check, library
from ._options import OnProgress, call_watched, new_options, set_array, whole


class Run(Answer):
    """What came of self-play. It has `joint` and `sample` only after `learn(..., keep_joint=True)`.

    Attributes:
        rounds: The rounds played, which are fewer than were asked for if the timeout passed.
        regret: Each player's cumulative regret.
        cce_gap, relative_gap, payoffs: Those of the average play.
        last: The strategies of the last round.
    """

    def __init__(self, handle: Handle, actions: Shape, summary: Summary, kept: bool) -> None:
        super().__init__(handle if kept else None, actions)
        self.rounds: int = summary.rounds
        self.oracle_calls: int = summary.oracle_calls
        self.regret: Floats = read(handle, REGRET, len(actions))
        self.cce_gap: float = summary.gap
        self.relative_gap: float = summary.relative_gap
        self.payoffs: Floats = read(handle, PAYOFFS, len(actions))
        self.last: list[Floats] = read_profile(handle, LAST, actions)

    def __repr__(self) -> str:
        return describe(self, "rounds", "cce_gap", "regret")


def learn(
    payoffs: Game | Payoffs,
    learner: str,
    rounds: float,
    *,
    eta: ArrayLike | None = None,
    start: Sequence[ArrayLike] | None = None,
    seed: int = 0,
    keep_joint: bool = False,
    timeout: float | None = None,
    progress: OnProgress | None = None,
    threads: int | None = None,
    precision: int = 64,
    kernel: str | None = None,
) -> Run:
    """Has every player follow a learner, such as "omwu", or each their own, as in "omwu,rm".

    Args:
        eta: One step, or one for each player, in the payoffs' own units.
        start: A first strategy for each player; uniform by default.
        seed: Seeds the learners that draw at random.
        keep_joint: Records the joint distribution of play, which takes time.
    """
    game = as_game(payoffs)
    options = new_options(threads, precision, kernel, timeout, learner, rounds, eta)
    options.seed, options.keep_joint = whole(seed, "seed", 0, 2**64 - 1), bool(keep_joint)
    if start is not None:
        set_array(options, "start", flatten(start, game.actions))
    summary, answer = Summary(), Handle()
    call_watched(options, progress, library().hindsight_learn, game._handle, options, summary, answer)
    return Run(answer, game.actions, summary, keep_joint)


class Learner:
    """One learner, stepped by hand: read its `strategy`, then let it `observe` the round's rewards.

    Args:
        reward_range: The least and greatest reward. A rule that needs to know assumes (0, 1).
        rounds: The horizon, if it is known.
    """

    def __init__(
        self,
        name: str,
        actions: int,
        *,
        reward_range: tuple[float, float] | None = None,
        rounds: float | None = None,
        eta: float | None = None,
        start: ArrayLike | None = None,
        seed: int = 0,
    ) -> None:
        self._name, self._actions, self._handle = name, whole(actions, "actions"), Handle()
        options = new_options(learner=name, rounds=rounds, eta=eta)
        options.seed = whole(seed, "seed", 0, 2**64 - 1)
        if start is not None:
            set_array(options, "start", start)
        least, greatest = (0, 0) if reward_range is None else reward_range
        check(library().hindsight_learner_new(self._actions, least, greatest, options, self._handle))

    @property
    def strategy(self) -> Floats:
        """This round's probability of each action."""
        strategy = np.empty(self._actions)
        check(library().hindsight_learner_strategy(self._handle, view(strategy), self._actions))
        return strategy

    def observe(self, rewards: ArrayLike) -> None:
        """Ends the round, with what each action would have earned."""
        vector = _vector(rewards, "the rewards")
        check(library().hindsight_learner_observe(self._handle, address(vector), vector.size))

    @property
    def regret(self) -> float:
        """How much more the best fixed action would have earned over all the rounds so far."""
        regret = ctypes.c_double()
        check(library().hindsight_learner_regret(self._handle, regret))
        return regret.value

    def __repr__(self) -> str:
        return f"Learner({self._name!r}, actions={self._actions})"


def softmax(logits: ArrayLike) -> Floats:
    """The softmax of a vector. It never overflows, and a logit may be -inf."""
    vector = _vector(logits, "the logits")
    probabilities = np.empty(vector.size)
    check(library().hindsight_softmax(address(vector), view(probabilities), vector.size))
    return probabilities


def _vector(values: ArrayLike, name: str) -> Floats:
    vector = floats(values, name)
    if vector.ndim != 1:
        raise InputError(f"{name} must be a vector, not of the shape {vector.shape}")
    return vector
