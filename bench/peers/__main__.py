"""Time the peers. Each measurement is checked against a naive reference, then printed as one JSON line.

    python -m peers rounds --shapes players=4,actions=10 actions=3x17x5x31 --dtypes float32
    python -m peers rounds --shapes players=3,actions=5 --runs 1024 --distinct
    python -m peers --xla-inline softmax --lengths 1000 --peers jax

`serve` reads such arguments from standard input, one JSON list a line. It prints an empty line whenever it is ready.
"""

import argparse
import importlib
import json
import os
import sys
from importlib.metadata import version

import scipy.linalg  # noqa: F401 (loads Numba's BLAS, so that the thread limit reaches it)
import threadpoolctl

# A job is a module with a docstring, configure(parser) and records(args).
JOBS = [
    "diversity",
    "lp",
    "online",
    "optima",
    "prm",
    "rounds",
    "softmax",
    "structured",
]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("peers", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--xla-inline", action="store_true", help="let XLA emit a loop as one kernel")
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("serve", help="Answer requests from standard input.")
    for name in JOBS:
        module = importlib.import_module(f"peers.{name}")
        job = jobs.add_parser(name, help=str(module.__doc__).splitlines()[0])
        job.add_argument("--peers", nargs="+", help="PEER or PEER/VARIANT (default: all)")
        job.add_argument("--budget", type=float, default=0.3, help="seconds for one measurement")
        job.add_argument("--seed", type=int, default=0)
        job.set_defaults(records=module.records)
        module.configure(job)
    return parser


def answer(args: argparse.Namespace, xla_inline: bool) -> None:
    for record in args.records(args):
        if xla_inline and record["peer"] == "jax":
            record["variant"] += "+inline"
        print(json.dumps({"job": args.job, **record, "version": version(record["peer"])}), flush=True)


def main() -> None:
    parser = make_parser()
    args = parser.parse_args()
    if args.xla_inline:  # several times faster on small games; XLA takes it only for a whole process
        os.environ["XLA_FLAGS"] = f"--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold={2**30}"
    if hasattr(os, "sched_setaffinity"):  # XLA sizes its thread pool from the affinity mask
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-args.threads :])
    threadpoolctl.threadpool_limits(args.threads)
    if args.job != "serve":
        answer(args, args.xla_inline)
        return
    print(flush=True)
    for line in sys.stdin:
        answer(parser.parse_args(json.loads(line)), args.xla_inline)
        print(flush=True)


if __name__ == "__main__":
    main()
