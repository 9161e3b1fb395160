import io
import zipfile

import av
import pytest

from indexer.errors import RecountError
from medsite.exports import export_results
from tests.medsite.exports.conftest import NTSC, result
from tests.medsite.media.clocks import H264, RATE, add_file, read_frames, read_sound, second_heard, write_clock

FRAME = 1001 / 30000


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    return {
        "ntsc": write_clock(folder / "ntsc.mov", f"{H264} -metadata location=+48.85+002.29/", rate=NTSC),
        "silent": write_clock(folder / "silent.avi", "-an -c:v mpeg4 -q:v 3 -s 96x48"),
        "sound": write_clock(folder / "sound.flac", "-vn"),
    }


@pytest.fixture
def videos(library, paths):
    return {name: add_file(path) for name, path in paths.items()}


def test_each_clip_holds_exactly_its_frames_and_sound_and_no_location(videos, paths):
    results = [
        result(videos["ntsc"], (200 * FRAME, 215 * FRAME), (31 * FRAME, 70 * FRAME)),
        result(videos["sound"], (3, 4)),
    ]
    with export_results("clips", "dogs", results).file as file, zipfile.ZipFile(file) as archive:
        clips = {name: archive.read(name) for name in archive.namelist()}
    assert list(clips) == ["001-ntsc-1s.mp4", "002-ntsc-6s.mp4", "003-sound-3s.m4a"]
    first, second, third = clips.values()
    assert read_frames(io.BytesIO(first)) == [(pytest.approx(n * FRAME), 31 + n) for n in range(39)]
    assert [number for _, number in read_frames(io.BytesIO(second))] == list(range(200, 215))
    assert [second_heard(read_sound(io.BytesIO(first)), time) for time in (0.02, 0.94, 0.99)] == [1, 1, 2]
    assert second_heard(read_sound(io.BytesIO(third)), 0.5) == 3
    assert b"+48.85" in paths["ntsc"].read_bytes()
    with av.open(io.BytesIO(first)) as clip:
        assert "location" not in clip.metadata


def test_a_reel_joins_sources_of_any_rate_and_size_with_the_sound_in_step(videos):
    results = [
        result(videos["ntsc"], (60 * FRAME, 90 * FRAME), (240 * FRAME, 255 * FRAME)),
        result(videos["silent"], (4, 5)),
        result(videos["sound"], (6.48, 7.48)),
    ]
    with export_results("reel", "dogs", results).file as file:
        reel = file.read()
    times, numbers = zip(*read_frames(io.BytesIO(reel)), strict=True)
    assert times == pytest.approx([n * FRAME for n in range(105)], abs=1e-3)
    assert numbers[:45] == (*range(60, 90), *range(240, 255))
    assert numbers[45:75] == pytest.approx([100 + 25 * n * FRAME for n in range(30)], abs=1)
    assert set(numbers[75:]) == {0}
    sound = read_sound(io.BytesIO(reel))
    assert len(sound) / RATE == pytest.approx(105 * FRAME, abs=0.03)
    heard = {0.98: 2, 1.02: 8, 1.48: 8, 1.53: None, 2.47: None, 2.52: 6, 3: 6, 3.05: 7}
    assert {time: second_heard(sound, time) for time in heard} == heard


@pytest.mark.parametrize("key", ["clips", "reel"])
def test_footage_that_is_missing_or_too_long_is_refused(described, key):
    video = described("gone.mov")
    with pytest.raises(RecountError, match=r"gone\.mov has been moved"):
        export_results(key, "dogs", [result(video, (0, 1))])
    with pytest.raises(RecountError, match=r"31 minutes, and the limit is 500 cuts and 30 minutes"):
        export_results(key, "dogs", [result(video, (0, 31 * 60))])
