import numpy as np
import pytest

from detection.search.cutoff import FRAMES_A_VIDEO, LEAST, REACH, SURE, cutoff
from detection.search.feedback import reordered
from tests.analyses import unit


def hits(videos, *fits, **options):
    fits = np.array([*fits, *[-0.04] * min(videos - len(fits), 100)])
    return int((fits >= cutoff(fits, videos * FRAMES_A_VIDEO, **options)).sum())


def test_a_lone_hit_must_fit_better_in_a_larger_library_up_to_a_point():
    assert [hits(videos, 0.03) for videos in (1, 5, 500, 100_000)] == [1, 1, 0, 0]
    assert [hits(videos, 0.05) for videos in (1, 5, 500, 100_000)] == [1, 1, 1, 0]
    assert hits(10**7, SURE) == 1
    assert hits(1, -0.005) == hits(0) == 0


def test_fair_fits_bear_each_other_out_and_so_does_a_mark():
    assert hits(500, *[0.03] * 10) == 10
    assert hits(500, 0.03, is_there=True) == 1


@pytest.mark.parametrize(("best", "least"), [(0.015, LEAST), (0.05, 0.05 - REACH), (0.15, SURE)])
def test_what_fits_nearly_as_well_as_the_best_is_a_hit(best, least):
    assert cutoff(np.array([best, -0.04]), 20) == pytest.approx(least)


def test_feedback_lifts_the_like_of_the_best_and_keeps_the_scores():
    random = np.random.default_rng(0)
    gists, log_odds = unit(random.normal(size=(100, 768))), np.linspace(3, -3, 100)
    alike = [0, 1, 2, 3, 4, 40]
    gists[alike] = unit(gists[alike] + 2 * gists[0])

    dealt = reordered(log_odds, gists)

    assert sorted(dealt) == sorted(log_odds)
    assert dealt[0] == 3
    assert dealt[40] > log_odds[25]
    assert reordered(log_odds, gists, -1 * (np.arange(100) < 5))[40] < log_odds[50]
    assert reordered(log_odds[:1], gists[:1]) == [3]
