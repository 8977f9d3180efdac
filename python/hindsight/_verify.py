"""Checking any distribution."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _library
from ._answer import Answer, as_handle, describe
from ._arrays import Floats
from ._game import Game, Payoffs, as_game
from ._options import call_watched, new_options


@dataclass(frozen=True)
class Deviation:
    """One player's best ways to deviate, and what they gain.

    The actions are the best fixed ones against the others' joint play (cce) and against their marginals (nash).
    `ce_told` is the recommendation most worth disobeying, by playing `ce_action`.
    """

    cce_gain: float
    cce_action: int
    ce_gain: float
    ce_told: int
    ce_action: int
    nash_gain: float
    nash_action: int


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """The most that any player gains by each kind of deviation. The Nash gap is that of the marginals."""

    cce_gap: float
    ce_gap: float
    nash_gap: float
    relative_cce_gap: float
    relative_ce_gap: float
    relative_nash_gap: float
    payoffs: Floats
    deviations: list[Deviation]

    def __repr__(self) -> str:
        return describe(self, "cce_gap", "ce_gap", "nash_gap", "payoffs")


def verify(
    payoffs: Game | Payoffs, joint: Answer | ArrayLike, *, threads: int | None = None, kernel: str | None = None
) -> Certificate:
    """Measures a solution, a run, or an array shaped (m1, ..., mn), from the game and the distribution alone."""
    game, answer, options = as_game(payoffs), as_handle(joint), new_options(threads, kernel=kernel)
    gaps, players = _library.Gaps(), (_library.Deviation * len(game.actions))()
    function = _library.library().hindsight_verify
    call_watched(options, None, function, game._handle, answer, options, gaps, players, len(players))
    return Certificate(
        gaps.cce,
        gaps.ce,
        gaps.nash,
        gaps.relative_cce,
        gaps.relative_ce,
        gaps.relative_nash,
        np.array([p.payoff for p in players]),
        [
            Deviation(p.cce_gain, p.cce_action, p.ce_gain, p.ce_told, p.ce_action, p.nash_gain, p.nash_action)
            for p in players
        ],
    )
