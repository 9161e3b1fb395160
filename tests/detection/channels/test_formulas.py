import itertools
import math

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import check_grad

from detection.background import Background
from detection.batch import Batch
from detection.channels.actions import FLOOR, ActionHMM
from detection.channels.frames import loss
from detection.channels.linear import chi_squared_map
from detection.channels.screen_text import DROPOUT, RIDGE, dropout_loss
from detection.channels.speech import SpeechChannel
from detection.pooling import SHARPNESS, Pooling
from detection.vocabulary import known_concepts
from tests.analyses import Footage


def test_the_chi_squared_map_gives_the_kernel():
    x, y = np.random.default_rng(0).uniform(0.05, 1, (2, 500))
    assert chi_squared_map(x) @ chi_squared_map(y) == pytest.approx((2 * x * y / (x + y)).sum(), rel=0.1)
    assert not chi_squared_map(np.zeros(3)).any()


def test_expected_transitions_match_enumeration():
    footage = Footage()
    batch = Batch([footage.video("swimming"), footage.video(), footage.video(*["dancing", "swimming"] * 2)])
    transitions = np.array([[0.7, 0.3], [0.4, 0.6], [0.2, 0.8]])
    hmm = ActionHMM(["dancing", "swimming"], np.eye(2), transitions)
    each = batch.split(known_concepts(batch.concepts, hmm.actions) ** 2 + FLOOR)
    for emissions, found in zip(each, hmm.expected_transitions(batch), strict=True):
        shots, expected = len(emissions), np.zeros((3, 2))
        for path in itertools.product(range(2), repeat=shots) if shots else ():
            taken = (2, *path[:-1]), path
            np.add.at(expected, taken, transitions[taken].prod() * emissions[range(shots), path].prod())
        assert found == pytest.approx(shots * expected / (expected.sum() or 1), rel=1e-4)


def test_pooling_is_a_soft_maximum_over_time():
    pooling, scores = Pooling(np.array([1, 3, 2]), np.array([2, 1, 1, 2, 3, 1])), np.array([5, 900, 0, -900, 1, 1])
    assert pooling.pool(scores) == pytest.approx([5, 900 - math.log(4) / SHARPNESS, 1])
    assert pooling.shares(scores) == pytest.approx([1, 1, 0, 0, 0.75, 0.25])


def test_the_frame_models_gradient_is_that_of_finite_differences():
    random = np.random.default_rng(0)
    data = random.normal(size=(9, 4)), Pooling(np.array([1, 3, 5]), random.uniform(1, 3, 9)), np.array([0, 1, 0])
    assert check_grad(lambda w: loss(*data, w)[0], lambda w: loss(*data, w)[1], random.normal(size=5)) < 1e-5


def test_a_discriminant_ignores_what_varies_anyway():
    frames = np.random.default_rng(0).normal(size=(5000, 2)) * [10, 3] + 7
    background = Background.of(frames)
    direction = background.direction(np.array([8, 8]))
    assert direction[1] > 5 * direction[0] > 0
    assert ((frames - background.centre) @ direction).std() == pytest.approx(1, abs=1e-4)
    assert not Background.of(np.ones((3, 2))).direction(np.array([8, 8])).any()


def test_speech_counts_are_stemmed_summed_confidences():
    features = SpeechChannel.features(Footage().video(speech="The candles, a candle"))
    assert features == pytest.approx({"candl": math.log(1 + 10_000 * 1.8)})


def test_the_dropout_loss_is_the_mean_loss_under_real_dropout_and_has_the_right_gradient():
    random = np.random.default_rng(0)
    x, y, parameters = random.poisson(0.7, (10, 6)).astype(float), np.arange(10) < 5, random.normal(0, 0.2, 7)
    data = sparse.csr_array(x), sparse.csr_array(x**2), y
    kept = (random.random((20_000, *x.shape)) > DROPOUT) / (1 - DROPOUT)
    scores = (x * kept) @ parameters[:-1] + parameters[-1]
    simulated = (np.logaddexp(0, scores) - y * scores).sum(axis=1).mean() + RIDGE * (parameters[:-1] ** 2).sum() / 2
    assert dropout_loss(parameters, *data)[0] == pytest.approx(simulated, abs=0.02)
    assert check_grad(lambda p: dropout_loss(p, *data)[0], lambda p: dropout_loss(p, *data)[1], 5 * parameters) < 1e-4
