import functools

import hindsight
import numpy as np
import pytest
from numpy.testing import assert_allclose


def as_jpsro_calls(solver, meta_game, per_player_repeats, ignore_repeats=False):
    joint, _ = solver(meta_game, per_player_repeats, ignore_repeats=ignore_repeats)
    return joint.astype(np.float64)


def test_the_first_iteration_has_one_policy_each():
    assert_allclose(as_jpsro_calls(hindsight.jpsro.meta_solver, np.zeros((3, 1, 1, 1)), [[1]] * 3), [[[1]]])


def test_repeats_weigh_the_policies_of_an_indifferent_game():
    solve = functools.partial(as_jpsro_calls, hindsight.jpsro.meta_solver, np.zeros((2, 2, 3)), [[3, 1], [1, 1, 2]])
    assert_allclose(solve(), np.outer([3, 1], [1, 1, 2]) / 16)
    assert_allclose(solve(ignore_repeats=True), np.full((2, 3), 1 / 6))


@pytest.mark.parametrize("select", ["gini", "entropy", "welfare"])
@pytest.mark.parametrize("concept", ["cce", "ce"])
def test_a_growing_meta_game(concept, select):
    payoffs = np.random.default_rng(4).normal(size=(3, 5, 5, 5))
    solver = functools.partial(hindsight.jpsro.meta_solver, concept=concept, select=select)
    for size in range(1, 6):
        meta_game = payoffs[:, :size, :size, :size]
        joint = as_jpsro_calls(solver, meta_game, [[2] + [1] * (size - 1)] * 3)
        assert getattr(hindsight.verify(meta_game, joint), f"relative_{concept}_gap") <= 1e-8


@pytest.mark.parametrize("select", ["entropy", "gini"])
@pytest.mark.parametrize("concept", ["cce", "ce"])
def test_an_answer_on_the_boundary(concept, select):
    joint, _ = hindsight.jpsro.meta_solver([[[3, 0], [5, 1]], [[3, 5], [0, 1]]], concept=concept, select=select)
    assert_allclose(joint, [[0, 0], [0, 1]], atol=1e-6)
