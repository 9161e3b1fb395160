import io
import shutil

import av
import numpy as np
import pytest

from indexer.probe import probe
from medsite.media import playback
from medsite.media.source import find_source
from tests.medsite.media.clocks import H264, RATE, add_file, read_frames, read_sound, second_heard, write_clock


def joined(video):
    """All the segments as one file, as a browser's buffer holds them."""
    first, *others = (playback.segment(video, number) for number in range(playback.segment_count(video.duration)))
    return first + b"".join(segment[segment.index(b"moof") - 4 :] for segment in others)


def picture_start(path):
    """On the player's clock. Sound often begins a little before the picture."""
    with av.open(path) as media:
        return next(media.decode(video=0)).time - probe(path).start


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("plain.mp4", 'video/mp4; codecs="avc1.640028"'),
        ("plain.webm", 'video/webm; codecs="vp8"'),
        ("sound.flac", "audio/flac"),
        *((name, None) for name in ("sound.mp3", "silent.mkv", "old.avi", "hdr.mp4", "late.mp4", "interlaced.mpg")),
    ],
)
def test_only_what_browsers_show_rightly_is_served_as_it_is(library, clock, name, original):
    assert playback.plan(find_source(add_file(clock(name))))["original"] == original


@pytest.mark.parametrize("name", ["old.avi", "hdr.mp4", "late.mp4", "broadcast.ts", "interlaced.mpg", "silent.mkv"])
def test_segments_hold_every_frame_and_sound_at_its_own_time(library, clock, name):
    data = joined(add_file(clock(name)))
    late = round(25 * picture_start(clock(name)))
    assert read_frames(io.BytesIO(data))[:250] == [(pytest.approx(n / 25), max(0, n - late)) for n in range(250)]
    if name != "silent.mkv":
        sound = read_sound(io.BytesIO(data))
        assert [second_heard(sound, time) for time in (0.1, 0.95, 1.05, 4.95, 5.05, 8.95, 9.05)] == [
            0,
            0,
            1,
            4,
            5,
            8,
            9,
        ]


def test_sound_joins_without_a_click(library, clock):
    sound = read_sound(io.BytesIO(joined(add_file(clock("sound.flac")))))
    around_the_join = playback.SEGMENT_SAMPLES + np.arange(-2048, 2048)
    assert sound[around_the_join] == pytest.approx(np.sin(2 * np.pi * 800 * around_the_join / RATE), abs=0.03)


def test_a_held_frame_and_silence_fill_segments_that_have_nothing_of_their_own(library, clock):
    data = joined(add_file(clock("slides.mkv"), duration=13.0))
    numbers = {round(time): number for time, number in read_frames(io.BytesIO(data))}
    assert [numbers[second] for second in (0, 5, 8, 10, 12)] == [0, 0, 0, 225, 225]
    assert [second_heard(read_sound(io.BytesIO(data)), time) for time in (1.5, 2.5, 12.9)] == [1, None, None]


def test_ntsc_frames_stay_on_one_grid(library, tmp_path):
    video = add_file(write_clock(tmp_path / "a.mkv", f"{H264} -an", seconds=11, rate="60000/1001"))
    assert read_frames(io.BytesIO(joined(video))) == [(pytest.approx(n * 1.001 / 30), 2 * n) for n in range(330)]


def test_joined_recordings_play_on_the_indexers_clock(library, tmp_path):
    halves = [write_clock(tmp_path / f"{n}.ts", f"{H264} -output_ts_offset {n}", 12, first=n) for n in (0, 300)]
    (tmp_path / "both.ts").write_bytes(b"".join(half.read_bytes() for half in halves))
    frames = read_frames(io.BytesIO(joined(add_file(tmp_path / "both.ts", duration=24.0))))
    assert [number for _, number in frames] == pytest.approx(range(600), abs=2)


def test_a_segment_is_converted_once_and_again_if_the_cache_is_deleted(library, clock, tmp_path, settings):
    path = shutil.copy(clock("old.avi"), tmp_path / "a.avi")
    video = add_file(path)
    first = playback.segment(video, 0)
    shutil.rmtree(settings.CACHE)
    assert playback.segment(video, 0) == first
    path.unlink()
    assert playback.segment(video, 0) == first
