import numpy as np
import pytest

from detection.calibration import Calibration, best_of


def test_probabilities_match_frequencies():
    random = np.random.default_rng(0)
    y = random.random(20_000) < 0.1
    z = random.normal(size=len(y)) + 2 * y
    p = Calibration.fit(z[:2000], y[:2000]).probabilities(z)
    for low, high in (0, 0.05), (0.05, 0.3), (0.3, 0.7), (0.7, 1):
        band = (p >= low) & (p < high)
        assert y[band].mean() == pytest.approx(p[band].mean(), abs=0.05)


def test_separable_scores_never_saturate_into_ties():
    y = np.arange(200) < 50
    p = Calibration.fit(np.where(y, 9.0, 0.0), y).probabilities(np.linspace(-40, 40, 8001))
    assert np.all(np.diff(p) > 0)
    assert 0 < p[0] < p[-1] < 1


@pytest.mark.parametrize("clips", [1, 4, 80])
def test_a_video_without_the_event_scores_alike_at_any_length(clips):
    z = best_of(np.random.default_rng(0).normal(size=(2000, clips)).max(axis=1), np.full(2000, clips))
    assert (np.mean(z), np.std(z)) == pytest.approx((0, 1), abs=0.06)


def test_one_clear_clip_in_an_hour_keeps_most_of_its_score():
    assert best_of(np.array([6.0, 100, -3]), np.array([80, 2, 1])) == pytest.approx([5.25, 99.98, -3], abs=0.01)
