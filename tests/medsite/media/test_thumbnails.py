import io
import os
import shutil
import threading

import numpy as np
import pytest
from PIL import Image

from indexer.errors import Unavailable
from medsite.media import thumbnails
from medsite.media.cache import Cache
from medsite.media.thumbnails import thumbnail
from tests.medsite.media.clocks import H264, add_file, frame_number, write_clock


def picture(video, time):
    return np.asarray(Image.open(io.BytesIO(thumbnail(video, time))).convert("L"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("plain.mp4", {-1: 0, 0.039: 0, 0.04: 1, 5.999: 149, 6: 150, 99: 249}),
        ("broadcast.ts", {0: 0, 5.91: 147, 99: 249}),
        ("old.avi", {5.5: 137}),
        ("slides.mkv", {8.9: 0, 99: 225}),
    ],
)
def test_a_thumbnail_is_the_frame_on_screen_at_that_time(library, clock, name, expected):
    video = add_file(clock(name))
    assert {time: frame_number(picture(video, time)) for time in expected} == expected


def test_a_bare_stream_is_read_from_its_start(library, tmp_path):
    video = add_file(write_clock(tmp_path / "a.h264", f"{H264} -an"), duration=10.0)
    assert frame_number(picture(video, 7.01)) == 175


def test_squeezed_pictures_get_their_true_shape_and_sound_gets_a_wave(library, clock):
    assert picture(add_file(clock("interlaced.mpg")), 1).shape[1] == pytest.approx(96 * 16 / 9, abs=2)
    wave = picture(add_file(clock("sound.mp3")), 9)
    assert wave[112, 100] > 100 > wave[112, 350]  # the file ends two thirds of the way across


def test_a_kept_frame_needs_no_file_until_it_is_discarded(library, clock, tmp_path):
    path = shutil.copy(clock("plain.mp4"), tmp_path / "gone.mp4")
    video = add_file(path)
    path.unlink()
    thumbnails.keep(video.fingerprint, 1 / 3, np.full((450, 800, 3), 77, np.uint8))
    np.testing.assert_array_equal(picture(video, 0.333), np.full((225, 400), 77))
    thumbnails.discard(video.fingerprint)
    with pytest.raises(Unavailable, match=r"gone\.mp4 has been moved"):
        thumbnail(video, 0.333)


def test_a_cache_that_cannot_be_written_stops_nothing(library, clock, settings):
    settings.CACHE.write_text("a file where the folder should be")
    assert frame_number(picture(add_file(clock("plain.mp4")), 2)) == 50


def test_the_files_used_longest_ago_make_room(library, settings):
    settings.MEDIA_CACHE_BYTES = 1e15
    cache = Cache("things", share=0.5)
    for age, name in enumerate("abcd"):
        cache.put(name * 4, name, bytes(1000))
        os.utime(next(settings.CACHE.rglob(name)), (age, age))
    assert cache.get("aaaa", "a", pytest.fail) == bytes(1000)
    settings.MEDIA_CACHE_BYTES, before = 7000, set(threading.enumerate())
    cache.put("eeee", "e", bytes(1000))
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert sorted(path.name for path in settings.CACHE.glob("things/*/*")) == ["aaaa", "dddd", "eeee"]
