"""Tuned NumPy, JAX, Numba, QuantEcon and HiGHS baselines for the engine's workloads."""

import os

# The libraries read these as they load. The first two would override OpenBLAS's best kernel for this CPU.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
os.environ["JAX_ENABLE_X64"] = "1"
os.environ["JAX_PLATFORMS"] = "cpu"
