import pickle
import tracemalloc
from fractions import Fraction

import hindsight
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

CHICKEN = np.array([[[4, 1], [5, 0]], [[4, 5], [1, 0]]])
ZERO_SUM = np.array([[[3.0, -1], [-2, 1]], [[-3, 1], [2, -1]]])
ITS_ONLY_CCE = np.array([[6, 15], [8, 20]]) / 49


def cce_gap(payoffs, joint):
    gains = []
    for player, table in enumerate(payoffs):
        against = np.moveaxis(table * joint.sum(axis=player, keepdims=True), player, 0)
        gains.append(against.reshape(len(against), -1).sum(axis=1).max() - (table * joint).sum())
    return max(gains)


def test_the_best_correlated_equilibrium_of_chicken():
    solution = hindsight.solve(CHICKEN, concept="ce", select="welfare")
    assert solution.met
    assert_allclose(solution.joint, [[1 / 3, 1 / 3], [1 / 3, 0]], atol=1e-12)
    assert_allclose(solution.marginals, [[2 / 3, 1 / 3]] * 2)
    assert_allclose([*solution.payoffs, solution.value, solution.bound], [10 / 3, 10 / 3, 20 / 3, 20 / 3])
    assert "status='met'" in repr(solution)


@pytest.mark.parametrize("shape", [(1, 4), (2, 1, 1), (2, 30, 7), (3, 5, 1, 4), (4, 6, 6, 6, 6)])
def test_the_gap_is_that_of_the_joint(shape):
    payoffs = np.random.default_rng(1).normal(size=shape)
    solution = hindsight.solve(payoffs)
    assert solution.met
    assert solution.gap == pytest.approx(cce_gap(payoffs, solution.joint), abs=1e-12)
    assert solution.gap <= 1e-6 * np.ptp(payoffs)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "form",
    [
        *(lambda a, dtype=dtype: a.astype(dtype) for dtype in ["i1", ">i8", "f2", "f4", ">f4", ">f8", "g", "O"]),
        np.asfortranarray,
        unaligned,
        list,
        np.ndarray.tolist,
        hindsight.Game,
        lambda a: a[:, ::-1].copy()[:, ::-1],
        lambda a: a.repeat(2, axis=2)[:, :, ::2],
        lambda a: np.frombuffer(a.tobytes()).reshape(a.shape),
        lambda a: (a[0].astype("f4"), a[1]),
        lambda a: np.vectorize(Fraction)(a),
    ],
)
def test_any_dtype_and_strides(form):
    assert_allclose(hindsight.solve(form(ZERO_SUM)).joint, ITS_ONLY_CCE)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_c_ordered_floats_are_not_copied(dtype):
    payoffs = np.random.default_rng(1).random((2, 500, 500), dtype=dtype)
    payoffs.flags.writeable = False
    tracemalloc.start()
    games = hindsight.Game(payoffs), hindsight.Game(list(payoffs))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < payoffs.nbytes / 10
    assert games[0].actions == games[1].actions == (500, 500)


def test_each_call_on_an_array_starts_afresh():
    payoffs = ZERO_SUM.copy()
    hindsight.solve(payoffs)
    payoffs *= 7
    assert_allclose(hindsight.solve(payoffs).payoffs, [1, -1])


def test_a_miss_is_not_called_met():
    solution = hindsight.solve(ZERO_SUM, eps=1e-12, learner="mwu", rounds=5)
    assert (solution.met, solution.status, solution.rounds) == (False, "round limit", 5)
    assert solution.gap == pytest.approx(cce_gap(ZERO_SUM, solution.joint))


def test_linear_objectives():
    assert hindsight.solve(CHICKEN, weights=[1, 0]).payoffs[0] == pytest.approx(5)
    assert hindsight.solve(CHICKEN, weights=[1, 0], minimize=True).payoffs[0] == pytest.approx(1)
    assert hindsight.solve(CHICKEN, objective=[[0, 0], [0, 1]]).joint[1, 1] == pytest.approx(1 / 3)


def test_a_warm_start_from_a_smaller_game():
    matrix = np.random.default_rng(2).normal(size=(40, 40))
    payoffs = np.stack([matrix, -matrix])
    smaller = hindsight.solve(payoffs[:, :39, :39])
    for warm in smaller, smaller.joint:
        assert cce_gap(payoffs, hindsight.solve(payoffs, warm=warm).joint) < 1e-5
    with pytest.raises(hindsight.InputError):
        hindsight.solve(CHICKEN, warm=smaller)


@pytest.mark.parametrize("count", [0, 1, 300])
def test_many_games_agree_with_one_at_a_time(count):
    games = np.random.default_rng(3).random((count, 2, 3, 4))
    solutions = hindsight.solve_many(games, "ce", select="welfare")
    assert len(solutions) == count
    assert solutions.met.all()
    for i, payoffs in enumerate(games):
        alone = hindsight.solve(payoffs, "ce", select="welfare")
        assert_array_equal(solutions.joint[i], alone.joint)
        assert_array_equal(solutions.payoffs[i], alone.payoffs)
        assert_array_equal(solutions.marginals[1][i], alone.marginals[1])
        assert (solutions.gap[i], solutions.value[i], solutions.bound[i]) == (alone.gap, alone.value, alone.bound)


def test_one_game_is_not_taken_for_many():
    with pytest.raises(hindsight.InputError, match=r"count.*not \(2, 2, 2\)"):
        hindsight.solve_many(CHICKEN)


def test_the_bad_game_among_many_is_named():
    games = np.ones((200, 2, 2, 2))
    games[137, 1, 0, 1] = np.inf
    with pytest.raises(hindsight.InputError, match="index 137"):
        hindsight.solve_many(games)


def test_a_cce_that_is_no_ce():
    wins = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    certificate = hindsight.verify((wins, -wins), np.eye(3) / 3)
    assert_allclose([certificate.cce_gap, certificate.ce_gap, certificate.relative_ce_gap], [0, 1, 0.5], atol=1e-15)
    deviation = certificate.deviations[1]
    assert wins[deviation.ce_action, deviation.ce_told] == 1


def test_pickles_and_samples():
    game = pickle.loads(pickle.dumps(hindsight.Game(ZERO_SUM)))
    solution = pickle.loads(pickle.dumps(hindsight.solve(game)))
    assert hindsight.verify(game, solution).ce_gap < 1e-12
    counts = np.zeros((2, 2))
    np.add.at(counts, tuple(solution.sample(100_000, seed=1).T), 1)
    assert_allclose(counts / 100_000, ITS_ONLY_CCE, atol=0.01)


def test_files_names_and_generators(tmp_path):
    np.save(tmp_path / "costs.npy", -ZERO_SUM[0])
    assert_allclose(hindsight.solve(hindsight.load(tmp_path / "costs.npy", "zero-sum", costs=True)).joint, ITS_ONLY_CCE)
    game = hindsight.load("polymatrix:players=200,actions=3,degree=2")
    solution = hindsight.solve(game, eps=1e-3)
    assert hindsight.verify(game, solution).relative_cce_gap <= 1e-3
    with pytest.raises(MemoryError, match="too many profiles"):
        solution.joint.sum()


@pytest.mark.parametrize(
    ("payoffs", "options", "message"),
    [
        (np.zeros((3, 3)), {}, r"\(A, -A\)"),
        (np.zeros((3, 3, 2)), {}, "moveaxis"),
        ([[(4, 4), (1, 5)], [(5, 1), (0, 0)]], {}, "cells or rows"),
        (np.zeros((2, 0, 2)), {}, "no zero"),
        ([], {}, "one shape"),
        ([np.zeros((2, 3)), np.zeros((3, 2))], {}, "one shape"),
        ([[[1, 2], [3]], [[1, 2], [3]]], {}, "real numbers"),
        (None, {}, "shape"),
        ("chicken", {}, "real numbers"),
        (CHICKEN + 1j, {}, "real numbers"),
        (CHICKEN * np.nan, {}, "NaN"),
        (np.ma.masked_equal(CHICKEN, 0), {}, "masked"),
        ([list(table) for table in np.ma.masked_equal(CHICKEN, 0)], {}, "masked"),
        (CHICKEN, {"concept": "nash"}, "cce, ce"),
        (CHICKEN, {"eps": 0}, "eps"),
        (CHICKEN, {"timeout": 0}, "timeout"),
        (CHICKEN, {"rounds": 2**64 + 5}, "rounds"),
        (CHICKEN, {"threads": 10**6}, "threads"),
        (CHICKEN, {"precision": 48}, "precision"),
        (CHICKEN, {"kernel": "sse"}, "kernel"),
        (CHICKEN, {"weights": [1, 2, 3]}, "weights"),
        (CHICKEN, {"objective": np.zeros(4)}, "shape"),
    ],
)
def test_bad_input_is_named(payoffs, options, message):
    with pytest.raises(ValueError, match=message):
        hindsight.solve(payoffs, **options)
