import numpy as np

from recounting.teaching import most_instructive

LOOKS = np.eye(5)
NOTHING = np.empty((0, 5))


def test_the_nearest_to_the_threshold_come_first_and_a_sure_positive_beats_a_sure_negative():
    assert most_instructive(np.array([0.01, 0.99, 0.3, 0.25, 0.6]), 0.3, LOOKS, NOTHING, 9) == [2, 3, 4, 1, 0]


def test_a_copy_of_a_chosen_or_labelled_video_comes_last():
    probabilities = np.array([0.5, 0.49, 0.48, 0.1])
    assert most_instructive(probabilities, 0.5, LOOKS[[0, 0, 1, 2]], LOOKS[[1]], 2) == [0, 3]


def test_an_empty_pool_gives_an_empty_queue():
    assert most_instructive(np.empty(0), 0.5, NOTHING, NOTHING, 3) == []
