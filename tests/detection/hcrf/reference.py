"""The paper's equations 1 to 3 by enumeration of every sequence of hidden states, and generated videos."""

from itertools import product

import numpy as np
from scipy.special import logsumexp

from detection.hcrf.parameters import Parameters


def potentials(theta, video):
    """Every path, (paths, shots), and its potential under each label, (labels, paths)."""
    paths = np.array(list(product(range(len(theta.weights)), repeat=len(video))))
    matches = (video.astype(float) @ theta.weights.T)[np.arange(len(video)), paths].sum(axis=1)
    relevances = theta.label[:, paths].sum(axis=2) + theta.transitions[:, paths[:, :-1], paths[:, 1:]].sum(axis=2)
    return paths, matches + relevances + theta.bias[:, None]


def log_partitions(theta, video):
    return logsumexp(potentials(theta, video)[1], axis=1)


def random_parameters(random, states, concepts, labels=2, deviation=1.0):
    zeros = Parameters.zeros(states, concepts, labels)
    return zeros.shaped(random.normal(0, deviation, zeros.flat().size))


def random_videos(random, lengths, concepts):
    return [random.random((length, concepts), np.float32) for length in lengths]


def showing(random, kinds, concepts=20):
    """A video whose shots each show one concept, in noise."""
    return (0.8 * np.eye(concepts)[kinds] + 0.2 * random.random((len(kinds), concepts))).astype(np.float32)


def ordered_videos(random, count):
    """Every video shows concepts 0 and 1 side by side among others. In the positives 0 comes first."""
    y, videos = (np.arange(count) % 4 == 0).astype(int), []
    for label in y:
        kinds = random.integers(2, 7, random.integers(3, 9))
        videos.append(showing(random, np.insert(kinds, random.integers(len(kinds)), [0, 1] if label else [1, 0])))
    return videos, y
