"""The optima of many small games by HiGHS, untimed, for the tests to compare with."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import optimize

from peers.harness import Record
from peers.lp import incentives

TIGHT = {"presolve": False, "primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=Path, required=True, help="a JSON list of Actions, Payoffs and Weights")


def records(args: argparse.Namespace) -> Iterator[Record]:
    for game in json.loads(args.games.read_text()):
        u = np.array(game["Payoffs"], float).reshape(-1, *game["Actions"])
        gain = np.tensordot(game["Weights"], u, 1).ravel()
        values = []
        for concept in ("cce", "ce"):
            a = incentives(u, concept, np.arange(gain.size))
            program = (-gain, a, np.zeros(a.shape[0]), np.ones((1, gain.size)), [1])
            results = (optimize.linprog(*program, method=m, options=TIGHT) for m in ("highs-ds", "highs-ipm"))
            values.append(next(-result.fun for result in results if result.status == 0))
        yield {"peer": "scipy", "values": values}
