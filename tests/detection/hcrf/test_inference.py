import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der
from scipy.special import expit, logsumexp, softmax

from detection.hcrf.inference import Inference
from detection.hcrf.lbfgs import minimise
from detection.hcrf.model import FittedHCRF
from detection.hcrf.sequences import Sequences, with_context
from detection.hcrf.training import Prior, likelihood
from tests.detection.hcrf.reference import log_partitions, potentials, random_parameters, random_videos

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
seeds = st.integers(0, 2**32)


@seeded
@given(seeds, st.integers(1, 7), st.integers(1, 70), st.lists(st.integers(1, 4), min_size=1, max_size=40))
def test_the_likelihood_is_that_of_enumeration(seed, states, concepts, lengths):
    random = np.random.default_rng(seed)
    theta, videos = random_parameters(random, states, concepts), random_videos(random, lengths, concepts)
    observed = np.eye(2)[random.integers(2, size=len(videos))]
    logs = np.array([log_partitions(theta, video) for video in videos])

    loss, _ = Inference(Sequences.pack(videos), 2, states).loss(theta, observed)

    assert loss == pytest.approx(logsumexp(logs, axis=1).sum() - (observed * logs).sum(), rel=1e-5, abs=1e-5)
    assert FittedHCRF((theta,)).log_odds(videos) == pytest.approx(logs[:, 1] - logs[:, 0], abs=2e-5)


@pytest.mark.parametrize(("states", "concepts", "labels"), [(3, 35, 2), (6, 2, 2), (1, 1, 2), (3, 4, 1)])
def test_the_gradient_is_that_of_finite_differences(states, concepts, labels):
    random = np.random.default_rng(1)
    theta, centre = (random_parameters(random, states, concepts, labels) for _ in range(2))
    videos = random_videos(random, random.integers(1, 4, 18), concepts)
    observed = np.eye(2)[random.integers(2, size=18)] if labels == 2 else np.zeros((18, 1))

    def exact(flat):
        logs = np.array([np.logaddexp.reduce(potentials(theta.shaped(flat), video)[1], axis=1) for video in videos])
        return logsumexp(logs, axis=1).sum() - (observed * logs).sum() + ((flat - centre.flat()) ** 2).sum() / 8

    x = theta.flat()
    objective = Prior(centre.flat(), 2).penalised(likelihood(Sequences.pack(videos), observed, theta, True))
    value, gradient = objective((x - centre.flat()) / 2)

    assert value == pytest.approx(exact(x), rel=1e-5)
    assert gradient / 2 == pytest.approx(
        [(exact(x + h) - exact(x - h)) / 2e-5 for h in 1e-5 * np.eye(len(x))], abs=5e-5
    )


def test_long_videos_have_the_likelihood_and_gradient_of_independent_shots_when_there_are_no_transitions():
    random = np.random.default_rng(2)
    theta, videos = random_parameters(random, 4, 5, deviation=0.1), random_videos(random, [700, 33, 150], 5)
    theta.transitions.fill(0)
    loss, weights = 0, 0
    for video in videos:
        scores = video @ theta.weights.T + theta.label[:, None]
        logs = logsumexp(scores, axis=2).sum(axis=1) + theta.bias
        loss += logsumexp(logs) - logs[0] / 2 - logs[1] / 2
        weights += np.einsum("y,yts,tc->sc", softmax(logs) - 0.5, softmax(scores, axis=2), video)

    value, gradient = Inference(Sequences.pack(videos), 2, 4).loss(theta, np.full((3, 2), 0.5))

    assert value == pytest.approx(loss, abs=1e-4)
    assert gradient.weights == pytest.approx(weights, abs=1e-3)


@seeded
@given(seeds, st.integers(1, 6), st.integers(1, 5), st.sampled_from([0, 1]))
def test_posteriors_and_likeliest_states_are_those_of_enumeration(seed, states, length, label):
    random = np.random.default_rng(seed)
    theta, (video,) = random_parameters(random, states, 3), random_videos(random, [length], 3)
    paths, scores = potentials(theta, video)
    model = FittedHCRF((theta,))

    expected = np.einsum("p,pts->ts", softmax(scores[label]), np.eye(states)[paths])
    assert model.state_posteriors(video, label) == pytest.approx(expected, abs=1e-5)
    assert model.likeliest_states(video, label).tolist() == paths[scores[label].argmax()].tolist()


def test_each_shot_adds_its_share_to_the_log_odds_of_the_shots_before_it():
    random = np.random.default_rng(3)
    theta, (video,) = random_parameters(random, 3, 4), random_videos(random, [5], 4)
    so_far = [np.diff(theta.bias)[0]] + [np.diff(log_partitions(theta, video[:end]))[0] for end in range(1, 6)]

    assert FittedHCRF((theta,)).shot_log_odds(video) == pytest.approx(np.diff(so_far), abs=1e-5)


def test_a_bag_gives_the_mean_probability_of_its_members_however_many_videos_come_together():
    random = np.random.default_rng(4)
    members = tuple(random_parameters(random, 3, 3000, deviation=0.1) for _ in range(3))
    videos = random_videos(random, [400, 0, 2, 500, 1, 90], 3000)
    alone = [[FittedHCRF((member,)).log_odds([video])[0] for video in videos] for member in members]

    assert expit(FittedHCRF(members).log_odds(videos)) == pytest.approx(expit(alone).mean(axis=0))


@pytest.mark.parametrize("deviation", [1, 100, 1e6])
def test_everything_is_finite_on_ten_thousand_shots_and_with_extreme_weights(deviation):
    random = np.random.default_rng(5)
    theta, videos = random_parameters(random, 10, 8, deviation=deviation), random_videos(random, [10_000, 3], 8)
    model = FittedHCRF((theta,))

    loss, gradient = Inference(Sequences.pack(videos), 2, 10).loss(theta, np.eye(2))

    assert np.isfinite([loss, *gradient.flat(), *model.log_odds(videos)]).all()
    assert model.state_posteriors(videos[0]).sum(axis=1) == pytest.approx(1, abs=1e-3)


def test_a_window_appends_the_neighbours_and_smoothing_spreads_a_score_evenly():
    assert with_context(np.array([[1], [2], [3]]), 1, 0).tolist() == [[1, 1, 2], [2, 1, 3], [3, 2, 3]]
    smoothed = with_context(np.eye(11, 1, -5), 0, 1)[:, 0]
    assert smoothed[3:8] == pytest.approx([0.054, 0.242, 0.399, 0.242, 0.054], abs=1e-3)


def test_lbfgs_reaches_the_foot_of_rosenbrocks_valley():
    assert minimise(lambda x: (rosen(x), rosen_der(x)), np.zeros(6), 200) == pytest.approx(np.ones(6), abs=1e-3)
