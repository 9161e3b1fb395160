import numpy as np
import pytest

from detection.clips import CLIP_SECONDS, clips, excerpt, span_of
from tests.analyses import Footage


def test_a_short_video_is_its_own_clip():
    video = Footage().video(1, 2, 3)
    assert clips(video) == [video]


@pytest.mark.parametrize("shots", [12, 23, 100])
def test_clips_hold_every_frame_word_and_descriptor_once(shots):
    footage = Footage()
    video = footage.video(*range(shots), speech=footage.small_talk(70), sound=1)
    parts = clips(video)
    assert all(CLIP_SECONDS / 2 < end - start <= CLIP_SECONDS for start, end in map(span_of, parts))
    assert np.array_equal(np.concatenate([part.picture.vectors for part in parts]), video.picture.vectors)
    assert np.array_equal(np.concatenate([part.sound.times for part in parts]), video.sound.times)
    assert sum((part.speech for part in parts), ()) == video.speech


def test_a_span_between_two_frames_gets_the_frame_that_stands_for_it():
    video = Footage().video(1, 2, 3, seconds=60)
    assert excerpt(video, 61, 65).picture.times.tolist() == [90]


def test_clips_of_an_excerpt_stay_inside_it():
    video = Footage().video(*range(100), text="title")
    parts = clips(excerpt(video, 100, 160))
    assert [span_of(part) for part in parts] == [(100, 130), (130, 160)]
    assert not any(part.text for part in parts)
