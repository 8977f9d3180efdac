"""Between NumPy and the flat arrays of the C library."""

import ctypes
import functools
import itertools
import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Handle, InputError, check, library

Floats = NDArray[np.float64]
Shape = tuple[int, ...]

FLOAT64, FLOAT32 = np.dtype(np.float64), np.dtype(np.float32)

# The quickest way from a writable array to something that ctypes passes as a pointer.
view: Callable[[NDArray[Any]], "ctypes.Array[ctypes.c_char]"] = (ctypes.c_char * 0).from_buffer


def address(array: NDArray[Any]) -> int:
    return ctypes.addressof(view(array)) if array.flags.writeable else array.ctypes.data


def floats(values: ArrayLike, name: str, keep_float32: bool = False) -> NDArray[Any]:
    """Returns aligned, native floats in C order: the array itself if it is that already."""
    if type(values) is not np.ndarray and _masked(values):
        raise InputError(f"{name}: some values are masked")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fiubO":
            raise TypeError(f"the dtype is {array.dtype}")
        dtype = FLOAT32 if keep_float32 and array.dtype.char == "f" else FLOAT64
        array = np.asarray(array, dtype, "C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from error
    return array if array.flags.aligned else array.copy()


def _masked(values: object) -> bool:
    """NumPy drops the masks of arrays in a list, and would use whatever lies under them."""
    if isinstance(values, (list, tuple)):
        return len(values) > 0 and hasattr(values[0], "__len__") and any(map(_masked, values))
    return hasattr(values, "mask") and bool(np.ma.is_masked(values))


def words(values: Sequence[int]) -> bytes:
    """Packs an array of size_t, or of pointers."""
    return struct.pack(f"{len(values)}N", *values)


@functools.lru_cache(maxsize=64)
def segments(actions: Shape) -> list[slice]:
    """Where each player's part of a flat profile lies."""
    return [slice(end - m, end) for m, end in zip(actions, itertools.accumulate(actions), strict=True)]


def flatten(strategies: Sequence[ArrayLike], actions: Shape) -> Floats:
    """Copies a strategy for each player into one flat array."""
    try:
        if tuple(map(len, strategies)) == actions:  # type: ignore[arg-type]
            flat: Floats = np.concatenate(strategies, dtype=FLOAT64)
            if flat.ndim == 1:
                return flat
    except (TypeError, ValueError):
        pass
    raise InputError(f"the strategies must be a vector of numbers for each player, of the lengths {actions}")


def read(answer: Handle, part: int, shape: Shape | int) -> Floats:
    values = np.empty(shape)
    check(library().hindsight_read(answer, part, view(values), values.size))
    return values


def read_profile(answer: Handle, part: int, actions: Shape) -> list[Floats]:
    flat = read(answer, part, sum(actions))
    return [flat[segment] for segment in segments(actions)]
