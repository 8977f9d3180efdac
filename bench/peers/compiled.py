"""Compilation with JAX and Numba, cached on disk: both compile anew for every shape."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from peers import numba_kernels

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hindsight" / "compiled"


def jax_function(function: Callable[..., Any]) -> Any:
    """Jit a function, through the cache."""
    import jax

    settings: Any = jax.config
    settings.update("jax_compilation_cache_dir", str(CACHE / "jax"))
    settings.update("jax_persistent_cache_min_compile_time_secs", 0)
    return jax.jit(function)


def numba_function(source: str, dtype: str, polynomial_exp: bool) -> Any:
    """Compile the function `loop` in source, which may call what numba_kernels.build returns."""
    import numba

    # Numba caches only functions that live in a file, and does not notice a change in what they call.
    identity = f"{source}{dtype}{polynomial_exp}{Path(numba_kernels.__file__).read_text()}"
    path = CACHE / "numba" / f"loop_{hashlib.sha256(identity.encode()).hexdigest()[:16]}.py"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    vars(module).update(numba_kernels.build(dtype, polynomial_exp))
    spec.loader.exec_module(module)
    return numba.njit(fastmath=True, error_model="numpy", cache=True)(module.loop)
