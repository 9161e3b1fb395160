import numpy as np
import pytest

from detection.calibration import Calibration
from detection.evaluation import average_precision
from detection.fusion import Fusion

NAMES = ["frames", "vectors", "sound", "speech"]


def scores(random, separations, positives=20, negatives=300):
    """Channels on scales of their own, whose classes lie so many deviations apart."""
    y = np.arange(positives + negatives) < positives
    return (random.normal(size=(len(y), 4)) + np.outer(y, separations)) * [1, 10, 0.1, 3] + [0, 5, -2, 100], y


def weighted(held_out, y):
    return Fusion.weighted(NAMES, held_out, y, near_misses=np.zeros_like(y))


def test_the_papers_fusion_is_the_mean_of_the_z_scores_that_a_video_has():
    fusion = Fusion.mean(np.array([[1, 10], [3, 30], [np.nan, np.nan]]))
    assert fusion.fuse(np.array([[4, 20], [4, np.nan], [np.nan, np.nan]])).tolist() == [1, 2, 0]


@pytest.mark.parametrize("separations", [(3, 0, 0, 0), (0, 0, 3, 0), (0, 0, 0, 4), (2, 2, 2, 2), (0, 3, 1, 0)])
def test_the_fusion_is_never_clearly_below_its_best_channel(separations):
    random, losses = np.random.default_rng(0), []
    for _ in range(8):
        fusion, (new, y) = weighted(*scores(random, separations)), scores(random, separations, 200, 3000)
        losses.append(max(average_precision(y, channel) for channel in new.T) - average_precision(y, fusion.fuse(new)))
    assert np.mean(losses) < 0.04


def test_lacking_a_channel_neither_helps_nor_hurts():
    random = np.random.default_rng(0)
    fusion = weighted(*scores(random, (2, 0, 2, 0), 100, 2000))
    negatives, _ = scores(random, (0, 0, 0, 0), 0, 20_000)
    silent = np.where([False, False, True, True], np.nan, negatives)
    quantiles = [np.quantile(fusion.fuse(videos), [0.05, 0.5, 0.95]) for videos in (negatives, silent)]
    assert quantiles[0] == pytest.approx(quantiles[1], abs=0.1)


def test_useless_channels_get_next_to_no_weight():
    random = np.random.default_rng(0)
    assert np.mean([weighted(*scores(random, (2.5, 0, 0, 0), 8)).weights[1:] for _ in range(20)]) < 0.03


def test_a_keyword_only_ever_adds_and_is_enough_without_a_picture():
    nothing = np.empty(0, bool)
    fusion = Fusion.weighted(["name", "keywords"], np.empty((0, 2)), nothing, nothing)
    plain, faint, heard = fusion.fuse(np.array([[3, np.nan], [3, 0.1], [np.nan, 4]]))
    assert (faint, heard) == pytest.approx((plain + 0.1, 4))
    assert Calibration().probabilities(plain) == pytest.approx(0.95, abs=0.01)  # the name's own log odds of 3
