"""The joint distribution behind a solution or a run."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, Shape, address, floats, read, view, words
from ._library import JOINT, Handle, InputError, check, library
from ._options import whole


class Answer:
    """The library keeps a distribution in a compact form. It becomes an array only when asked for, or pickled."""

    def __init__(self, handle: Handle | None, actions: Shape) -> None:
        self._handle, self._actions = handle, actions

    @functools.cached_property
    def joint(self) -> Floats:
        """The probability of every pure profile, shaped (m1, ..., mn)."""
        if self._handle is None:
            raise InputError("the run has no joint distribution; learn with keep_joint=True")
        if len(self._actions) > 32 or math.prod(self._actions) > 2**40:
            raise MemoryError("the game has too many profiles for an array; use marginals or sample()")
        return read(self._handle, JOINT, self._actions)

    def sample(self, count: int, seed: int) -> NDArray[np.intp]:
        """Draws pure profiles from the joint distribution, one a row. The seed fixes the draws."""
        profiles = np.empty((whole(count, "count"), len(self._actions)), np.intp)
        seed = whole(seed, "seed", 0, 2**64 - 1)
        check(library().hindsight_sample(as_handle(self), seed, view(profiles), profiles.size))
        return profiles

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) if self._handle is None else {**vars(self), "joint": self.joint, "_handle": None}


def as_handle(distribution: Answer | ArrayLike) -> Handle:
    if isinstance(distribution, Answer):
        return distribution._handle or as_handle(distribution.joint)
    table, handle = floats(distribution, "the distribution"), Handle()
    check(library().hindsight_answer_new(table.ndim, words(table.shape), address(table), table.size, handle))
    return handle


def describe(thing: object, *fields: str) -> str:
    """A repr that stays short, however large the arrays."""

    def show(value: object) -> str:
        if isinstance(value, np.ndarray):
            return np.array2string(value, precision=6, separator=", ", threshold=8, max_line_width=1000)
        return f"{value:.6g}" if isinstance(value, float) else repr(value)

    return f"{type(thing).__name__}({', '.join(f'{name}={show(getattr(thing, name))}' for name in fields)})"
