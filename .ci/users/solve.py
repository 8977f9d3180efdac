"""Solves the game in a .npy file, and prints its welfare."""

import sys

import hindsight
import numpy as np

print(f"{hindsight.solve(np.load(sys.argv[1]), 'ce', select='welfare').welfare:.17g}")
