"""Certified equilibria and no-regret learning in n-player games.

Payoffs are an array shaped (n, m1, ..., mn), a list of n arrays shaped (m1, ..., mn), or a `Game`.
Players and actions count from 0. Every call releases the GIL.
"""

from . import jpsro
from ._game import Game, Oracle, load
from ._learn import Learner, Run, learn, softmax
from ._library import Error, ForkError, InputError
from ._options import Progress
from ._solve import Solution, Solutions, solve, solve_many
from ._verify import Certificate, Deviation, verify

__all__ = [
    "Certificate",
    "Deviation",
    "Error",
    "ForkError",
    "Game",
    "InputError",
    "Learner",
    "Oracle",
    "Progress",
    "Run",
    "Solution",
    "Solutions",
    "jpsro",
    "learn",
    "load",
    "softmax",
    "solve",
    "solve_many",
    "verify",
]


def __getattr__(name: str) -> str:
    if name == "__version__":
        from importlib.metadata import version  # slow to import, and seldom wanted

        return version(__name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
