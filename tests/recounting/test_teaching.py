import numpy as np

from detection.kit import EventKit
from detection.training import train
from recounting.teaching import looks_of, most_instructive
from tests.analyses import Footage

LOOKS = np.eye(5)
NOTHING = np.empty((0, 5))


def test_the_nearest_to_the_threshold_come_first_and_a_sure_positive_beats_a_sure_negative():
    assert most_instructive(np.array([0.01, 0.99, 0.3, 0.25, 0.6]), 0.3, LOOKS, NOTHING, 9) == [2, 3, 4, 1, 0]


def test_a_copy_of_a_chosen_or_labelled_video_comes_last():
    probabilities = np.array([0.5, 0.49, 0.48, 0.1])
    assert most_instructive(probabilities, 0.5, LOOKS[[0, 0, 1, 2]], LOOKS[[1]], 2) == [0, 3]


def test_an_empty_pool_gives_an_empty_queue():
    assert most_instructive(np.empty(0), 0.5, NOTHING, NOTHING, 3) == []


def test_videos_look_alike_if_the_event_does_whatever_surrounds_it():
    footage, detector = Footage(noise=0.1), train(EventKit("a birthday cake"), [])
    videos = [footage.video("a birthday cake", *others) for others in (["a cat"] * 8, ["a train"] * 8)]
    first, second, silent = looks_of(detector, [*videos, footage.video()])
    assert first @ second > 0.95
    assert not silent.any()
    assert looks_of(detector, []).shape == (0, 768)
