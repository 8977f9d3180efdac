"""Times each job through Go, C, Python and the command, on one thread, and prints a Markdown table.

Each of the first three is a process with the arguments FILE JOB SECONDS ACTIONS..., where FILE holds the raw
payoffs of one or more games. It does the job for all of them, again and again, and prints the least time.
"""

import argparse
import math
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import hindsight
import numpy as np
from numpy.typing import NDArray

SOLVES = [f"{concept}-{select}" for concept in ("cce", "ce") for select in ("any", "welfare", "entropy", "gini")]
JOBS = ["rewards", "lists", "learn", "verify", *SOLVES]
LIMIT = 10  # seconds for one process
# The family, the action counts, the number of games, and the jobs.
CASES = [
    ("random", (3, 3), 200, [*JOBS, "many"]),
    ("random", (10,) * 4, 20, JOBS),
    ("random", (10,) * 5, 1, JOBS),
    ("random", (10,) * 7, 1, ["rewards", "cce-any"]),
    ("zero-sum", (30, 30), 1, SOLVES),
    ("zero-sum", (100, 100), 1, SOLVES),
    ("zero-sum", (1000, 1000), 1, ["cce-any"]),
]


def least_time(work: Callable[[], object], budget: float) -> float:
    best, end = math.inf, time.perf_counter() + budget
    while (start := time.perf_counter()) < end:
        work()
        best = min(best, time.perf_counter() - start)
    return best


def python_job(job: str, games: NDArray[np.float64]) -> Callable[[], object]:
    actions, each = games.shape[2:], list(games)
    if job in ("rewards", "lists"):
        oracle, uniform = hindsight.Oracle(games[0], threads=1), [np.full(m, 1 / m) for m in actions]
        flat = np.concatenate(uniform)
        if job == "lists":
            return lambda: all(oracle(uniform) for _ in each)
        return lambda: all(oracle.flat(flat).size for _ in each)
    if job == "learn":
        return lambda: [hindsight.learn(game, "omwu", 1000, threads=1).rounds for game in each]
    if job == "verify":
        table = np.full(actions, 1 / math.prod(actions))
        return lambda: [hindsight.verify(game, table, threads=1).ce_gap for game in each]
    if job == "many":
        return lambda: hindsight.solve_many(games, threads=1)
    concept, select = job.split("-")
    return lambda: [hindsight.solve(game, concept, select=select, threads=1).met for game in each]


def command_line(job: str, folder: Path) -> list[str | Path] | None:
    concept, _, select = job.partition("-")
    words: dict[str, list[str | Path]] = {
        "learn": ["learn", folder / "game.npy", "--learner", "omwu", "--rounds", "1000"],
        "verify": ["verify", folder / "game.npy", folder / "uniform.npy"],
        **{solve: ["solve", folder / "game.npy", "--concept", concept, "--select", select] for solve in SOLVES},
    }
    return [folder / "hindsight", *words[job], "--layout", "first", "--threads", "1"] if job in words else None


def write_games(folder: Path, family: str, actions: tuple[int, ...], count: int) -> None:
    games = np.random.default_rng(1).random((count, len(actions), *actions))
    if family == "zero-sum":
        games[:, 1] = -games[:, 0]
    games.tofile(folder / "games.raw")
    np.save(folder / "game.npy", games[0])
    np.save(folder / "uniform.npy", np.full(actions, 1 / math.prod(actions)))


def run(command: list[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=LIMIT).stdout


def show(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def row(folder: Path, job: str, actions: tuple[int, ...], count: int, budget: float, repeats: int) -> list[str]:
    arguments = [str(word) for word in (folder / "games.raw", job, budget, *actions)]
    programs: list[list[str | Path]] = [[folder / "go"], [folder / "c"], [sys.executable, __file__, "--job"]]
    if job == "lists":
        return ["", "", show(float(run([*programs[-1], *arguments])) / count), ""]
    # Taking turns keeps a slow spell of the machine from falling on one language.
    turns = [[float(run([*program, *arguments])) for program in programs] for _ in range(repeats)]
    cells = [show(min(times) / count) for times in zip(*turns, strict=True)]
    command = command_line(job, folder)
    return [*cells, show(least_time(lambda: run(command), budget)) if command else ""]


def main() -> None:
    if sys.argv[1:2] == ["--job"]:
        path, job, budget, *counts = sys.argv[2:]
        games = np.fromfile(path).reshape(-1, len(counts), *map(int, counts))
        print(least_time(python_job(job, games), float(budget)))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs go, c and hindsight are")
    parser.add_argument("--match", default="", help="a regular expression for the rows, such as '3x3 cce'")
    parser.add_argument("--budget", type=float, default=0.06, help="seconds for each cell")
    parser.add_argument("--repeats", type=int, default=2, help="processes for each cell")
    args = parser.parse_args()
    print("| Game | Job | Go | C | Python | Command |\n| --- | --- | --: | --: | --: | --: |")
    for family, actions, count, jobs in CASES:
        shape = f"players={len(actions)},actions={actions[0]}" if len(actions) > 2 else "actions={}x{}".format(*actions)
        name = f"{family}:{shape}"
        if chosen := [job for job in jobs if re.search(args.match, f"{name} {job}")]:
            write_games(args.folder, family, actions, count)
        for job in chosen:
            try:
                cells = row(args.folder, job, actions, count, args.budget, args.repeats)
            except subprocess.TimeoutExpired:
                cells = [f"over {LIMIT} s", "", "", ""]
            print("|", " | ".join([name, job, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
