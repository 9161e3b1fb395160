import cv2
import numpy as np
import pytest

from indexer import motion
from indexer.pipeline import analyse
from tests.media import Scene, write_video


def texture(seed, size):
    noise = np.random.default_rng(seed).integers(0, 256, (size // 5, size // 5), np.uint8)
    return cv2.resize(noise, (size, size), interpolation=cv2.INTER_CUBIC)


GROUND, THING = texture(0, 300), texture(1, 40)


def sample(thing=(0, 0), camera=(0, 0), seconds=2, rate=10):
    """A thing and the camera move by so many pixels in a tenth of a second, and jump back every second."""
    sampler = motion.MotionSampler()
    for number in range(seconds * rate):
        tenths = number % rate * 10 / rate
        left, top = np.round(100 + tenths * np.array(camera)).astype(int)
        x, y = np.round([144, 128] + tenths * np.array(thing)).astype(int)
        scene = GROUND.copy()
        scene[y : y + 40, x : x + 40] = THING
        sampler.feed(number / rate, scene[top : top + 96, left : left + 128])
    return sampler.finish()


def heading(descriptors):
    return np.median(descriptors.values[:, : 2 * motion.STEPS].reshape(-1, motion.STEPS, 2).sum(axis=1), axis=0)


@pytest.mark.parametrize("camera", [(0, 0), (-2, 1)])
@pytest.mark.parametrize(("thing", "direction"), [((2, 0), 0), ((0, 2), 2), ((-2, 0), 4)])
def test_trajectories_follow_the_thing_whatever_the_camera_does(thing, direction, camera):
    found = sample(thing, camera)
    assert heading(found) == pytest.approx(np.sign(thing), abs=0.2)
    flow_histograms = found.values[:, 2 * motion.STEPS :][:, : 4 * motion.DIRECTIONS]
    assert flow_histograms.reshape(-1, motion.DIRECTIONS).sum(axis=0).argmax() == direction


@pytest.mark.parametrize("camera", [(0, 0), (2, 0)])
def test_a_still_scene_has_no_trajectories(camera):
    assert sample(camera=camera).values.shape == (0, motion.SIZE)


def test_a_cut_is_not_motion():
    sampler = motion.MotionSampler()
    for number in range(10):
        sampler.feed(number / 10, texture(number > 2, 128)[:96])
    assert len(sampler.finish().times) == 0


def test_the_sample_is_bounded_and_spread_over_the_whole_video(monkeypatch):
    monkeypatch.setattr(motion, "LIMIT", 100)
    found = sample((2, 0), seconds=40)
    assert 50 < len(found.times) <= 100
    assert np.diff([0, *found.times, 40]).max() < 10


def test_motion_is_found_when_it_happens_in_a_file(tmp_path):
    path = write_video(tmp_path / "ball.mp4", "house", Scene("house", 3, moving=True), rate=30)
    found = analyse(path, skip=("picture", "text", "speech")).motion
    assert set(found.times.astype(int)) == {2, 3, 4}
    assert heading(found)[0] > 0.7
