"""Games, and their reward vectors."""

import ctypes
import functools
import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import FLOAT32, FLOAT64, Floats, Shape, address, flatten, floats, segments, view, words
from ._library import Handle, InputError, check, library
from ._options import call_watched, new_options

Payoffs = ArrayLike | Sequence[ArrayLike]


class Game:
    """A game that is kept between calls, so that its payoffs are scanned only once.

    C-ordered float64 and float32 payoffs are borrowed, not copied: do not change them while the game lives.
    """

    actions: Shape
    """Each player's number of actions."""

    def __init__(self, payoffs: Payoffs) -> None:
        tables: NDArray[Any] | list[NDArray[Any]]
        if isinstance(payoffs, (list, tuple)):
            tables = _same_tables(payoffs)
            shape, dtype = (len(tables), *tables[0].shape), tables[0].dtype
            _check_shape(shape)
            _refuse_cells(payoffs, shape)
            size, addresses = tables[0].size, words([address(table) for table in tables])
        else:
            tables = floats(payoffs, "the payoffs", keep_float32=True)  # type: ignore[arg-type]
            shape, dtype = tables.shape, tables.dtype
            _check_shape(shape)
            size, first = tables.size // shape[0], address(tables)
            addresses = words(range(first, first + tables.nbytes, size * dtype.itemsize))
        self.actions = shape[1:]
        self._handle = Handle()
        self._handle.borrows = tables
        self._recipe: tuple[Callable[..., Game], tuple[Any, ...]] = (Game, (tables,))
        new = library().hindsight_game_new_f32 if dtype == FLOAT32 else library().hindsight_game_new
        check(new(shape[0], words(self.actions), addresses, size, self._handle))

    @functools.cached_property
    def rewards(self) -> "Oracle":
        """`game.rewards(strategies)` is what each action of each player earns when the others play theirs."""
        return Oracle(self)

    def __reduce__(self) -> tuple[Callable[..., "Game"], tuple[Any, ...]]:
        return self._recipe

    def __repr__(self) -> str:
        return f"Game(actions={self.actions})"


def _same_tables(payoffs: Sequence[Any]) -> list[NDArray[Any]]:
    tables = [floats(table, "the payoffs", keep_float32=True) for table in payoffs]
    if len({table.shape for table in tables}) != 1:
        raise InputError(f"the players' payoffs must have one shape, not {[table.shape for table in tables]}")
    if len({table.dtype for table in tables}) != 1:
        return [floats(table, "the payoffs") for table in tables]
    return tables


def _refuse_cells(payoffs: Sequence[Any], shape: Shape) -> None:
    """A textbook's table, with a tuple of payoffs in each cell, has the right shape by accident if all sizes agree."""
    if len(shape) < 3 or len(set(shape)) > 1:
        return
    row = payoffs
    for _ in shape[2:]:
        row = row[0]
    if isinstance(row, list) and isinstance(row[0], tuple):
        raise InputError(
            "the innermost tuples may be cells or rows: if each holds all the players' payoffs, "
            "pass numpy.moveaxis(payoffs, -1, 0); if the first axis is the player, pass numpy.array(payoffs)"
        )


def _check_shape(shape: Shape) -> None:
    if len(shape) >= 2 and shape[0] == len(shape) - 1 and 0 not in shape:
        return
    hint = ""
    if len(shape) == 2:
        hint = "; for a zero-sum game pass (A, -A)"
    elif len(shape) > 2 and shape[-1] == len(shape) - 1:
        hint = "; if the last axis is the player, pass numpy.moveaxis(payoffs, -1, 0)"
    raise InputError(f"a game's payoffs must have the shape (n, m1, ..., mn) with no zero in it, not {shape}{hint}")


def as_game(payoffs: Game | Payoffs) -> Game:
    return payoffs if isinstance(payoffs, Game) else Game(payoffs)


def load(name: str | os.PathLike[str], layout: str | None = None, costs: bool = False) -> Game:
    """Opens a file, a named game such as "traffic", or a generator such as "random:players=4,actions=10"."""
    path = os.fsencode(name)
    if b"\0" in path:
        raise InputError("the name holds a null character")
    game = Game.__new__(Game)
    game._handle, game._recipe = Handle(), (load, (name, layout, costs))
    options, source = new_options(), (path, layout.encode() if layout else None, bool(costs))
    call_watched(options, None, library().hindsight_game_open, *source, options, game._handle)
    players = ctypes.c_size_t()
    check(library().hindsight_game_players(game._handle, players))
    actions = (ctypes.c_size_t * players.value)()
    check(library().hindsight_game_actions(game._handle, actions, players))
    game.actions = tuple(actions)
    return game


class Oracle:
    """Computes a game's reward vectors, and gets faster with use. Calls take turns, so keep one for each thread."""

    def __init__(
        self, game: Game | Payoffs, *, threads: int | None = None, precision: int = 64, kernel: str | None = None
    ) -> None:
        game = as_game(game)
        self._handle = Handle()
        self._handle.borrows = game._handle
        check(library().hindsight_oracle_new(game._handle, new_options(threads, precision, kernel), self._handle))
        self._actions, self._segments = game.actions, segments(game.actions)
        self._flat_shape = (sum(game.actions),)
        # Arguments that ctypes has already converted make for the quickest call.
        self._compute = functools.partial(library().hindsight_rewards, ctypes.c_void_p.from_param(self._handle.value))
        self._length = ctypes.c_size_t.from_param(sum(game.actions))

    def __call__(self, strategies: Sequence[ArrayLike]) -> list[Floats]:
        """Takes a strategy for each player, and gives a reward vector for each."""
        rewards = flatten(strategies, self._actions)
        in_place = view(rewards)
        if code := self._compute(in_place, in_place, self._length):
            check(code)
        return [rewards[segment] for segment in self._segments]

    def flat(self, strategies: ArrayLike) -> Floats:
        """The same with all the players' vectors end to end, which is quicker."""
        rewards = np.array(strategies, FLOAT64)
        if rewards.shape != self._flat_shape:
            raise InputError(f"flat strategies must have the shape {self._flat_shape}, not {rewards.shape}")
        in_place = view(rewards)
        if code := self._compute(in_place, in_place, self._length):
            check(code)
        return rewards

    def __repr__(self) -> str:
        return f"Oracle(actions={self._actions})"
