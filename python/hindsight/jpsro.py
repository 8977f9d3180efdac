"""A meta-solver for OpenSpiel's JPSRO, which looks its solvers up by name:

open_spiel.python.algorithms.jpsro.FLAG_TO_FUNC["mgcce"] = hindsight.jpsro.meta_solver
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, segments
from ._library import InputError
from ._solve import solve


def meta_solver(
    meta_game: ArrayLike,
    per_player_repeats: Sequence[Sequence[int]] | None = None,
    ignore_repeats: bool = False,
    *,
    concept: str = "cce",
    select: str = "gini",
    eps: float = 1e-8,
    **options: Any,
) -> tuple[Floats, dict[str, Any]]:
    """Returns an equilibrium's joint distribution, and a dict with its `gap` and `status`.

    The default is the maximum-Gini CCE; choose others, and any option of `solve`, with functools.partial.
    A policy that was found k times counts as k copies, unless repeats are ignored.
    """
    payoffs = np.asarray(meta_game)
    # Copies of a policy change only which distribution is the most spread out.
    repeats = [] if ignore_repeats or per_player_repeats is None or select in ("any", "welfare") else per_player_repeats
    if len(repeats) and (tuple(map(len, repeats)) != payoffs.shape[1:] or min(map(min, repeats)) < 1):
        raise InputError(f"the repeats must be a positive count for each policy of the {payoffs.shape[1:]} game")
    for player, counts in enumerate(repeats):
        payoffs = payoffs.repeat(counts, axis=1 + player)
    solution = solve(payoffs, concept, eps, select, **options)
    if not solution.met:
        warnings.warn(f"the meta-game's target was not met: {solution}", RuntimeWarning, stacklevel=2)
    joint = solution.joint
    for player, counts in enumerate(repeats):
        joint = np.add.reduceat(joint, [copies.start for copies in segments(tuple(counts))], axis=player)
    return joint, {"gap": solution.gap, "status": solution.status}
