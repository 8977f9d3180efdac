import pickle

import hindsight
import numpy as np
import pytest
from numpy.testing import assert_allclose

DILEMMA = np.array([[[3, 0], [5, 1]], [[3, 5], [0, 1]]])


def test_rewards_match_einsum_at_any_offset():
    random = np.random.default_rng(1)
    payoffs = random.random((3, 2, 5, 3)) + 1e6
    x, y, z = (random.dirichlet(np.ones(m)) for m in (2, 5, 3))
    rewards = hindsight.Game(payoffs.copy()).rewards([x, y, z.tolist()])
    assert_allclose(rewards[0], np.einsum("abc,b,c", payoffs[0], y, z), rtol=1e-14)
    assert_allclose(rewards[1], np.einsum("abc,a,c", payoffs[1], x, z), rtol=1e-14)
    assert_allclose(rewards[2], np.einsum("abc,a,b", payoffs[2], x, y), rtol=1e-14)
    assert_allclose(hindsight.Oracle(payoffs).flat([*x, *y, *z]), np.concatenate(rewards), rtol=1e-14)


@pytest.mark.parametrize(
    "strategies", [[[1, 0]], [[1, 0, 0], [1]], [[1, 1], [1, 0]], [[np.nan, 1], [1, 0]], np.ones((2, 2, 1)), [1, 0], 5]
)
def test_bad_strategies(strategies):
    with pytest.raises(hindsight.InputError):
        hindsight.Game(DILEMMA).rewards(strategies)


@pytest.mark.parametrize("precision", [64, 32])
def test_one_step_on_shifted_payoffs(precision):
    run = hindsight.learn(DILEMMA + 1_000_000, "mwu", 2, eta=1, precision=precision)
    assert_allclose(run.last, [[0.182426, 0.817574]] * 2, atol=1e-6)


def test_learners_stepped_by_hand_match_self_play():
    start = [[0.9, 0.1], [0.4, 0.6]]
    game = hindsight.Game(DILEMMA)
    learners = [hindsight.Learner("omwu", 2, eta=0.1, start=strategy) for strategy in start]
    for _ in range(30):
        for learner, rewards in zip(learners, game.rewards([each.strategy for each in learners]), strict=True):
            learner.observe(rewards)
    run = hindsight.learn(game, "omwu", 30, eta=0.1, start=start, keep_joint=True)
    assert_allclose([learner.regret for learner in learners], run.regret)
    assert hindsight.verify(game, run).cce_gap == pytest.approx(run.cce_gap)


def test_a_run_has_a_joint_only_if_it_was_kept():
    run = hindsight.learn(DILEMMA, "rm", 1e3)
    for copy in run, pickle.loads(pickle.dumps(run)):
        assert copy.rounds == 1000
        with pytest.raises(hindsight.InputError, match="keep_joint"):
            copy.joint.sum()


def test_a_reward_outside_the_range_is_refused():
    with pytest.raises(hindsight.InputError, match="range"):
        hindsight.Learner("mwu", 2, reward_range=(-1, 1)).observe([0, 2])


def test_softmax():
    assert_allclose(hindsight.softmax([1000, 1000 + np.log(3), -np.inf]), [0.25, 0.75, 0])
    for logits in [], [np.nan, 0], [np.inf, 0], [-np.inf], [[1.0]]:
        with pytest.raises(hindsight.InputError):
            hindsight.softmax(logits)
