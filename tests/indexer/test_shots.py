"""Shots, and the frames that stand for them."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import shots, siglip
from indexer.pipeline import analyse
from tests.media import PICTURES, Scene, draw, film, write_frames, write_video

RATE, SIZE = 25, (160, 120)


def shot(name, seconds=2, moving=True):
    return list(film([Scene(name, seconds, moving=moving)], SIZE, RATE))


def dissolve(before, after, seconds):
    count = round(seconds * RATE)
    shares = (np.arange(count) + 0.5) / count
    mixed = [(1 - share) * a + share * b for share, a, b in zip(shares, before[-count:], after[:count], strict=True)]
    return [*before[:-count], *mixed, *after[count:]]


@pytest.fixture
def watch(tmp_path):
    return lambda frames: picture_of(write_frames(tmp_path / "video.mp4", frames, rate=RATE))


def picture_of(path):
    analysis = analyse(path, skip=("motion", "sound", "speech", "text"))
    found = analysis.picture
    assert [*found.shots[:, 0], analysis.media.duration] == [0, *found.shots[:, 1]]
    assert (np.diff(np.column_stack([found.pieces[:, 0], found.times, found.pieces[:, 1]]).ravel()) >= 0).all()
    return found


def seen(picture):
    """What each frame shows."""
    names = list(PICTURES)
    drawn = np.array([siglip.embed_frame(draw(name, SIZE)) for name in names])
    return [names[best] for best in (picture.vectors @ drawn.T).argmax(axis=1)]


def test_cuts_are_found_to_the_frame_and_every_short_shot_is_seen(watch):
    names = [*PICTURES, *PICTURES]
    lengths = [
        2,
        1,
        0.6,
        3,
        2,
        2,
        1.4,
        2,
        0.4,
        2,
        2,
        2,
        2,
        1.6,
        2,
        2,
    ]  # some cuts fall where one stretch meets the next
    picture = watch([frame for name, length in zip(names, lengths, strict=True) for frame in shot(name, length, False)])
    assert picture.shots[:, 1] == pytest.approx(np.cumsum(lengths), abs=0.001)
    assert dict(zip(np.searchsorted(picture.shots[:, 1], picture.times), seen(picture), strict=True)) == dict(
        enumerate(names)
    )


@pytest.mark.parametrize("seconds", [0.3, 1, 2])
def test_a_dissolve_is_one_transition_and_stands_for_no_shot(watch, seconds):
    picture = watch(dissolve(shot("house", 4), shot("flower", 4), seconds))
    assert picture.shots[1:, 0] == pytest.approx([4 - seconds / 2], abs=0.1 + seconds / 5)
    assert np.abs(picture.times - (4 - seconds / 2)).min() > seconds / 4


@pytest.mark.parametrize("colour", ["black", "white"])
def test_a_fade_is_one_transition_and_its_blank_frames_stand_for_nothing(watch, colour):
    picture = watch(dissolve(dissolve(shot("house", 3), shot(colour, 3, False), 1), shot("car", 3), 1))
    assert picture.shots[1:, 0] == pytest.approx([4], abs=0.2)
    assert not ((picture.times > 2.5) & (picture.times < 4.5)).any()


def test_a_long_blank_between_two_shots_divides_them(watch):
    picture = watch([*shot("black", 3, False), *shot("house"), *shot("black", 30, False), *shot("car")])
    assert picture.shots[1:, 0] == pytest.approx([35], abs=0.05)
    assert list(dict.fromkeys(seen(picture))) == ["house", "car"]
    assert np.ptp(picture.pieces, axis=1).sum() < 7


@pytest.mark.parametrize("colour", ["black", "blue"])
def test_a_blank_video_has_one_shot_and_no_frames(watch, colour):
    picture = watch(shot(colour, 2, False))
    assert (len(picture.shots), picture.vectors.shape) == (1, (0, 768))


@pytest.mark.parametrize(("gain", "length"), [(90, 1), (90, 3), (255, 1), (255, 4)])
def test_flashes_are_not_cuts(watch, gain, length):
    frames = np.array(shot("sailboat", 4), int) // 2
    for start in (20, 45, 70):
        frames[start : start + length] += gain
    assert len(watch(frames.clip(0, 255)).shots) == 1


def test_shake_and_a_fast_pan_are_not_cuts(watch):
    wide = np.hstack([draw(name, (240, 180)) for name in ("house", "car", "snowman")])
    shake = np.random.default_rng(0).integers(0, 24, (100, 2))
    pan = np.clip(np.arange(100) - 50, 0, 30) * 15
    assert (
        len(watch([wide[y : y + 120, x + at : x + at + 160] for (x, y), at in zip(shake, pan, strict=True)]).shots) == 1
    )


def test_cuts_are_found_between_black_bars(watch):
    frames = np.array([*shot("house"), *shot("car")])[:, :, 50:110]
    assert watch(np.pad(frames, ((0, 0), (0, 0), (80, 80), (0, 0)))).shots[1:, 0] == pytest.approx([2])


def test_a_single_take_is_a_sequence(watch):
    wide = np.hstack([draw(name, SIZE) for name in ("house", "car", "flower", "snowman")])
    picture = watch([wide[:, left : left + 160] for left in np.linspace(0, 480, 15 * RATE).astype(int)])
    assert len(picture.shots) == 1
    assert list(dict.fromkeys(seen(picture))) == ["house", "car", "flower", "snowman"]
    assert picture.pieces[1:, 0].tolist() == picture.pieces[:-1, 1].tolist()


def test_a_still_lecture_costs_one_frame_a_slide(tmp_path, monkeypatch):
    slides = [Scene("chessboard", 100, "THE OPENING"), Scene("house", 2), Scene("chessboard", 98, "THE ENDGAME")]
    embedded, embed = [], siglip.embed_frame
    monkeypatch.setattr(siglip, "embed_frame", lambda rgb: embedded.append(rgb) or embed(rgb))
    picture = picture_of(write_video(tmp_path / "lecture.mp4", *slides, size=SIZE, rate=4))
    assert len(embedded) == 3
    assert np.ptp(picture.pieces, axis=1).sum() == pytest.approx(200, abs=0.01)
    assert seen(picture).count("house") == 1


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(3, 40), min_size=1, max_size=6), st.sampled_from([3, 12.5, 30]), st.integers(0, 2**32))
def test_the_cuts_of_any_edit_are_found_at_any_frame_rate(lengths, rate, seed):
    random = np.random.default_rng(seed)
    stills = [cv2.cvtColor(draw(name, shots.SIZE), cv2.COLOR_RGB2YUV) for name in random.permutation(list(PICTURES))]
    frames = np.repeat(stills[: len(lengths)], lengths, axis=0)
    noisy = (frames + random.normal(0, 2, frames.shape)).clip(0, 255).astype(np.uint8)
    found = shots.find_transitions(np.arange(len(frames)) / rate, noisy)
    assert np.flatnonzero(found.starts).tolist() == np.cumsum(lengths)[:-1].tolist()
