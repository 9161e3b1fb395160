"""Where training starts: the paper's three steps (section 4.1.2), or random values."""

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

from detection.hcrf.chain import likeliest_path
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences
from detection.hcrf.training import Prior, likelihood

SAMPLE_SHOTS = 1500  # of each label: plenty to place a few states, and the cost stops growing with the library
ITERATIONS = 20
SIGMA = 1.0
RANDOM_DEVIATION = 0.1

_THREADS = ThreadpoolController()


def random_start(states: int, concepts: int, transitions: bool, random: np.random.Generator) -> Parameters:
    zeros = Parameters.zeros(states, concepts)
    start = zeros.shaped(random.normal(0, RANDOM_DEVIATION, zeros.flat().size))
    return start if transitions else start._replace(transitions=zeros.transitions)


def clustered_start(
    sequences: Sequences, y: np.ndarray, states: int, transitions: bool, random: np.random.Generator
) -> Parameters:
    """Cluster the shots, fit a CRF to the clusters, then fit the relevances to the CRF's likeliest states."""
    sample, y = _sample(sequences, y, random)
    shots = sample.shots()
    crf = _fit_crf(sample, shots, _cluster(shots, states, random), states, transitions)
    emissions = np.split(
        np.einsum("tc,sc->ts", shots, crf.weights.astype(np.float32)) + crf.label, sample.lengths.cumsum()[:-1]
    )
    paths = np.concatenate([likeliest_path(video, crf.transitions[0]) for video in emissions])
    relevances = _fit_relevances(_counts(sample, paths, states, transitions), y)
    half = Parameters.zeros(states, 0, labels=1).shaped(relevances / 2)
    label, pairs, bias = (np.concatenate([-part, part]) for part in half[1:])
    return Parameters(crf.weights, label + crf.label, pairs, bias)


def _sample(sequences: Sequences, y: np.ndarray, random: np.random.Generator) -> tuple[Sequences, np.ndarray]:
    shuffled = [random.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
    chosen = np.concatenate([v[: np.searchsorted(sequences.lengths[v].cumsum(), SAMPLE_SHOTS) + 1] for v in shuffled])
    return sequences.subset(chosen), y[chosen]


def _cluster(shots: np.ndarray, states: int, random: np.random.Generator) -> np.ndarray:
    """With fewer distinct shots than states, some states start idle."""
    distinct = len(np.unique(np.einsum("tc,c->t", shots, random.random(shots.shape[1], np.float32))))
    means = KMeans(min(states, distinct), n_init=1, max_iter=ITERATIONS, random_state=random.integers(2**31))
    with _THREADS.limit(limits=1, user_api="openmp"):  # so that the sums are the same on every run
        return means.fit_predict(shots)


def _counts(sequences: Sequences, paths: np.ndarray, states: int, transitions: bool) -> np.ndarray:
    """For each video, how often it takes each state and each transition, and a 1: the order of `Parameters.flat`."""
    counts = np.zeros((len(sequences), states + states**2 + 1))
    videos, later = np.repeat(np.arange(len(sequences)), sequences.lengths), np.flatnonzero(sequences.steps())
    np.add.at(counts, (videos, paths), 1)
    np.add.at(counts, (videos[later], states + paths[later - 1] * states + paths[later]), transitions)
    counts[:, -1] = 1
    return counts


def _fit_crf(
    sequences: Sequences, shots: np.ndarray, clusters: np.ndarray, states: int, transitions: bool
) -> Parameters:
    zeros = Parameters.zeros(states, sequences.concepts, labels=1)
    sums = [shots[clusters == state].sum(axis=0) for state in range(states)]
    seen = np.concatenate([*sums, _counts(sequences, clusters, states, transitions).sum(axis=0)])
    log_partition = likelihood(sequences, np.zeros((len(sequences), 1)), zeros, transitions)

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        value, expected = log_partition(flat)
        return value - np.einsum("i,i", flat, seen), expected - seen

    return zeros.shaped(Prior(0, SIGMA).likeliest(objective, zeros.flat(), ITERATIONS))


def _fit_relevances(counts: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Equation 6 is a logistic regression on the counts, in the relevances to y = 1 less those to y = 0."""

    def objective(relevances: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.einsum("vk,k->v", counts, relevances)
        normaliser = np.logaddexp(0, odds)
        return (normaliser - y * odds).sum(), np.einsum("vk,v->k", counts, np.exp(odds - normaliser) - y)

    return Prior(0, SIGMA * 2**0.5).likeliest(objective, np.zeros(counts.shape[1]), ITERATIONS)
