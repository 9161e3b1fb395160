import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from detection.fisher import Codebook, improved
from indexer.analysis import Descriptors
from tests.analyses import Footage


@pytest.fixture(scope="module")
def sounds():
    footage = Footage()
    return [footage.video(*range(6), sound=number % 3).sound for number in range(9)]


def test_a_fisher_vector_is_the_scaled_gradient_of_the_log_likelihood():
    random = np.random.default_rng(0)
    priors, means, deviations = np.array([0.3, 0.7]), random.normal(size=(2, 3)), random.uniform(0.5, 2, (2, 3))
    x, point = random.normal(size=(40, 3)), np.stack([means, deviations])

    def log_likelihood(means, deviations):
        return logsumexp(norm.logpdf(x[:, None], means, deviations).sum(axis=2), b=priors, axis=1).sum()

    steps = 1e-5 * np.eye(point.size).reshape(-1, *point.shape)
    gradient = np.reshape([log_likelihood(*point + h) - log_likelihood(*point - h) for h in steps], point.shape) / 2e-5
    expected = gradient * deviations / np.sqrt(np.outer([1, 2], priors))[:, :, None]
    codebook = Codebook(np.zeros(3), np.eye(3), priors, means, deviations**2)
    assert codebook.encode(x)[2:] == pytest.approx(improved(expected.ravel()) / 2**0.5, abs=1e-4)


def test_like_sounds_have_like_vectors_after_storage(sounds):
    codebook = Codebook.fit(sounds)
    assert codebook.to_bytes() == Codebook.fit(sounds).to_bytes()
    vectors = np.array([Codebook.from_bytes(codebook.to_bytes()).encode(sound.values) for sound in sounds])
    nearest = (vectors @ vectors.T - 2 * np.eye(9)).argmax(axis=1)
    assert (nearest % 3).tolist() == [0, 1, 2] * 3


def test_too_little_gives_no_codebook_and_foreign_descriptors_no_vector(sounds):
    assert Codebook.fit([sounds[0], *[Descriptors()] * 9]) is None
    codebook = Codebook.fit(sounds)
    for values in Descriptors().values, np.ones((4, 99)):
        assert np.isnan(codebook.encode(values)).tolist() == [True] * len(codebook.encode(sounds[0].values))


@pytest.mark.filterwarnings("error")
def test_descriptors_that_never_vary_still_encode():
    still = [Descriptors(np.zeros(100), np.ones((100, 8), np.float16)) for _ in range(5)]
    assert np.isfinite(Codebook.fit(still).encode(np.zeros((3, 8)))).all()
