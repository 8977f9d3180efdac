"""hindsight.h, in ctypes."""

import ctypes
import functools
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path

ABI_VERSION = 1
OK, FAILURE, BAD_INPUT, NOT_MET, STOPPED, FORKED = range(6)
JOINT, MARGINALS, PAYOFFS, REGRET, LAST = range(5)


class Error(Exception):
    """Any error of Hindsight's."""


class InputError(Error, ValueError):
    """The payoffs, a distribution or an option cannot be used."""


class ForkError(Error, RuntimeError):
    """Hindsight was called in the child of a fork, after the parent had used it."""


class ProgressReport(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("rounds", c_int64), ("relative_gap", c_double))


ProgressCallback = ctypes.CFUNCTYPE(c_int, POINTER(ProgressReport))


class Options(ctypes.Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("select", c_char_p),
        ("eps", c_double),
        ("slack", c_double),
        ("weights", c_void_p),
        ("weights_length", c_size_t),
        ("objective", c_void_p),
        ("objective_length", c_size_t),
        ("minimize", c_int),
        ("warm", c_void_p),
        ("learner", c_char_p),
        ("eta", c_void_p),
        ("eta_length", c_size_t),
        ("start", c_void_p),
        ("start_length", c_size_t),
        ("seed", c_uint64),
        ("keep_joint", c_int),
        ("rounds", c_int64),
        ("timeout", c_double),
        ("progress", ProgressCallback),
        ("progress_data", c_void_p),
        ("threads", c_int),
        ("precision", c_int),
        ("kernel", c_char_p),
    )


class Summary(ctypes.Structure):
    _fields_ = (
        ("met", c_int),
        ("exact", c_int),
        *((name, c_double) for name in ("gap", "relative_gap", "welfare", "value", "bound")),
        ("rounds", c_int64),
        ("oracle_calls", c_int64),
        ("status", c_char * 24),
        ("method", c_char * 40),
    )


class Gaps(ctypes.Structure):
    _fields_ = tuple((name, c_double) for name in ("cce", "ce", "nash", "relative_cce", "relative_ce", "relative_nash"))


class Deviation(ctypes.Structure):
    _fields_ = (
        *((name, c_double) for name in ("payoff", "cce_gain", "ce_gain", "nash_gain")),
        *((name, c_size_t) for name in ("cce_action", "nash_action", "ce_told", "ce_action")),
    )


class Handle(c_void_p):
    """A handle that is freed with its last reference, before what it borrows is."""

    borrows: object = None

    def __init__(self) -> None:
        self._free = library().hindsight_free  # still at hand while the interpreter shuts down

    def __del__(self) -> None:
        if self:
            self._free(self)


_ARRAY, _OUT, _OPTIONS = c_void_p, POINTER(Handle), POINTER(Options)
_SIGNATURES = {
    "free": (c_void_p,),
    "game_new": (c_size_t, _ARRAY, _ARRAY, c_size_t, _OUT),
    "game_new_f32": (c_size_t, _ARRAY, _ARRAY, c_size_t, _OUT),
    "game_open": (c_char_p, c_char_p, c_int, _OPTIONS, _OUT),
    "game_players": (Handle, POINTER(c_size_t)),
    "game_actions": (Handle, _ARRAY, c_size_t),
    "solve": (Handle, _OPTIONS, POINTER(Summary), _OUT),
    "solve_many": (c_size_t, c_size_t, _ARRAY, _ARRAY, c_size_t, _OPTIONS, _ARRAY, _OUT),
    "learn": (Handle, _OPTIONS, POINTER(Summary), _OUT),
    "read": (Handle, c_int, _ARRAY, c_size_t),
    "sample": (Handle, c_uint64, _ARRAY, c_size_t),
    "answer_new": (c_size_t, _ARRAY, _ARRAY, c_size_t, _OUT),
    "verify": (Handle, Handle, _OPTIONS, POINTER(Gaps), POINTER(Deviation), c_size_t),
    "oracle_new": (Handle, _OPTIONS, _OUT),
    "softmax": (_ARRAY, _ARRAY, c_size_t),
    "learner_new": (c_size_t, c_double, c_double, _OPTIONS, _OUT),
    "learner_strategy": (Handle, _ARRAY, c_size_t),
    "learner_observe": (Handle, _ARRAY, c_size_t),
    "learner_regret": (Handle, POINTER(c_double)),
    # hindsight_rewards is given ctypes objects only, which saves checking them on every call.
}


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library at its first use, so that importing the package does not spoil a later fork."""
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libhindsight.so")))
    if (found := loaded.hindsight_abi_version()) != ABI_VERSION:
        raise Error(f"the library has ABI version {found}, and this package needs {ABI_VERSION}")
    loaded.hindsight_error.restype = c_char_p
    for name, arguments in _SIGNATURES.items():
        getattr(loaded, f"hindsight_{name}").argtypes = arguments
    return loaded


def check(code: int) -> None:
    """Raises the error of a call that gave nothing. Falling short of a target is no error."""
    if code in (OK, NOT_MET):
        return
    message = library().hindsight_error().decode(errors="replace")
    if code == FORKED:
        raise ForkError(f"{message}; start processes with multiprocessing.get_context('spawn') or 'forkserver'")
    raise {BAD_INPUT: InputError, STOPPED: TimeoutError}.get(code, Error)(message)
