"""Signals, threads, forks and memory."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import hindsight
import numpy as np
import pytest

PAYOFFS = np.random.default_rng(0).random((4, 10, 10, 10, 10))
# The calling thread takes the first game, and then has to wait for the second.
EASY_THEN_HARD = np.random.default_rng(0).random((2, 2, 100, 100))
EASY_THEN_HARD[1, 1] = -EASY_THEN_HARD[1, 0]
HOPELESS = {"learner": "mwu", "eps": 1e-15, "rounds": 1e12}


@pytest.fixture(autouse=True)
def interruptible():
    """A background job inherits an ignored SIGINT, and Python then installs no handler."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_a_time_limit_gives_the_answer_so_far_with_progress():
    reports = []
    solution = hindsight.solve(PAYOFFS, timeout=0.3, progress=reports.append, **HOPELESS)
    assert (solution.met, solution.status) == (False, "time limit")
    assert solution.gap == pytest.approx(hindsight.verify(PAYOFFS, solution.joint).cce_gap, abs=1e-12)
    assert reports[-1].rounds > 0
    assert reports[-1].relative_gap > 0


@pytest.mark.parametrize(
    "work",
    [
        lambda: hindsight.solve(PAYOFFS, timeout=20, **HOPELESS),
        lambda: hindsight.solve([[[3, -1], [-2, 1]], [[-3, 1], [2, -1]]], timeout=20, **HOPELESS),
        lambda: hindsight.solve(hindsight.load("zero-sum:actions=700x700"), "ce", weights=[1, 0], timeout=20),
        lambda: hindsight.solve(hindsight.load("zero-sum:actions=700x700"), "ce", select="entropy", timeout=20),
        lambda: hindsight.solve_many(
            np.tile(EASY_THEN_HARD[1:, :, :30, :30], (300, 1, 1, 1)), "ce", select="gini", threads=2
        ),
        lambda: hindsight.solve_many(EASY_THEN_HARD, "ce", select="gini", timeout=20, threads=2),
        lambda: hindsight.learn(PAYOFFS, "omwu", 1e12, timeout=20),
    ],
)
def test_ctrl_c(work):
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()  # needs the GIL to be released
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        work()
    assert time.monotonic() - began < 10


def test_ctrl_c_while_loading(tmp_path):
    pipe = tmp_path / "endless.nfg"
    os.mkfifo(pipe)

    def write():
        with contextlib.suppress(BrokenPipeError), pipe.open("wb", buffering=0) as file:
            file.write(b'NFG 1 R "" {"a" "b"} {2000 2000}\n')
            for _ in range(2000):
                file.write(b"1 " * 4000)
                time.sleep(0.01)

    threading.Thread(target=write).start()
    test_ctrl_c(lambda: hindsight.load(pipe))


def test_an_exception_from_progress_cancels():
    with pytest.raises(ZeroDivisionError):
        hindsight.solve(PAYOFFS, progress=lambda _: 1 / 0, **HOPELESS)


def test_threads_share_a_game():
    game = hindsight.Game(PAYOFFS)

    def work(action):
        pure = np.eye(10)[[action] * 4]
        right = all(game.rewards(pure)[0][3] == PAYOFFS[0, 3, action, action, action] for _ in range(200))
        return right, hindsight.solve(game).gap

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(10))) == {(True, hindsight.solve(game).gap)}


def run(script):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=120, check=True).stdout


def test_forks():
    output = run("""
        import multiprocessing, hindsight

        def welfare_in_child():
            with multiprocessing.get_context("fork").Pool(1) as pool:
                return pool.apply(hindsight.solve, ([[1, 2]],)).welfare

        print(welfare_in_child(), welfare_in_child())
        hindsight.solve([[1, 2]])
        try:
            welfare_in_child()
        except hindsight.ForkError as error:
            print(error)
    """)
    assert output.startswith("2.0 2.0\n")
    assert "spawn" in output


def test_nothing_leaks():
    output = run("""
        import resource, numpy, hindsight

        payoffs = numpy.random.default_rng(0).random((2, 3, 3))
        for _ in range(2):
            for _ in range(30_000):
                game = hindsight.Game(payoffs.copy())
                game.rewards(hindsight.solve(game).marginals)
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    """)
    warm, later = map(int, output.split())
    assert later < 1.15 * warm
