"""A bad file gets one line that names it and the cause. A damaged one counts for as much of it as decodes."""

import os
import signal
from contextlib import suppress

import numpy as np
import psutil
import pytest

from indexer import ffmpeg
from indexer.errors import Unavailable, UnreadableVideo
from indexer.pipeline import analyse
from tests.media import H264, Scene, draw, encode, tone, write_frames, write_video

QUIET = ("speech", "text")


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    scenes = [Scene(name, moving=True) for name in ("house", "car", "moon")]
    path = tmp_path_factory.mktemp("good") / "good.mp4"
    return write_video(path, *scenes, sound=tone(6), size=(160, 120), options=f"{H264} -g 5")


def decoders():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found += [child] * (child.name() == "ffmpeg" and child.status() != psutil.STATUS_ZOMBIE)
    return found


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda video: b"", "it is empty"),
        (lambda video: b"<html>Not found</html>", "damaged|not a video"),
        (lambda video: bytes(len(video)), "damaged|not a video"),
        (lambda video: video[: len(video) // 2], "not copied to its end"),
    ],
)
def test_what_is_not_a_video_is_refused_in_one_line(good, tmp_path, content, cause):
    (tmp_path / "bad.mp4").write_bytes(content(good.read_bytes()))
    with pytest.raises(UnreadableVideo, match=rf"\ACannot read \S*bad\.mp4: [^\n]*({cause})[^\n]*\Z"):
        analyse(tmp_path / "bad.mp4")


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_renamed_playlist_opens_no_other_file(good, tmp_path, playlist):
    encode(tmp_path / "other.ts", "-i", good, "-c", "copy")
    (tmp_path / "list.mp4").write_text(playlist)
    with pytest.raises(UnreadableVideo, match=r"list\.mp4"):
        analyse(tmp_path / "list.mp4")


def test_a_renamed_photograph_is_refused(tmp_path):
    path = write_frames(tmp_path / "photo.jpg", [draw("car")], options="").rename(tmp_path / "photo.mp4")
    with pytest.raises(UnreadableVideo, match="still picture"):
        analyse(path)


def test_frames_past_the_limit_are_refused(tmp_path):
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W9000 H9000 F25:1 Ip A1:1 C420jpeg\nFRAME\n")
    with pytest.raises(UnreadableVideo, match="limit of 8192 x 4608"):
        analyse(tmp_path / "huge.y4m")


def test_a_length_past_the_limit_is_refused_before_any_decoding(tmp_path):
    path = write_frames(tmp_path / "endless.mkv", [draw("car", (32, 24))] * 200, rate="1/3600")
    with pytest.raises(UnreadableVideo, match="limit of 100 hours"):
        analyse(path, on_frame=lambda *_: pytest.fail("it was decoded"))


@pytest.mark.parametrize(("name", "options"), [("a.mkv", ""), ("a.ts", ""), ("a.mp4", "-movflags faststart")])
def test_a_recording_that_broke_off_counts_as_far_as_it_goes(good, tmp_path, caplog, name, options):
    path = encode(tmp_path / name, "-i", good, "-c", "copy", *options.split())
    os.truncate(path, path.stat().st_size * 6 // 10)
    analysis = analyse(path, QUIET)
    assert 2.5 < analysis.media.duration < 5
    assert analysis.picture.shots[1, 0] == pytest.approx(2, abs=0.15)
    states_its_length = name != "a.ts"
    assert (f"{name} is damaged: only its first 0:0" in caplog.text) == states_its_length


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi"])
def test_random_damage_gives_a_sound_analysis_or_a_reason(good, tmp_path, suffix, seed):
    path = encode(tmp_path / f"damaged.{suffix}", "-i", good, "-c:v", "copy")
    data, random = np.fromfile(path, np.uint8), np.random.default_rng(seed)
    data[random.integers(0, len(data), 20 * 5**seed)] = random.integers(0, 256, 20 * 5**seed)
    data.tofile(path)
    with suppress(UnreadableVideo):
        analysis = analyse(path, QUIET)
        assert (np.diff(analysis.picture.shots) > 0).all()
        assert (analysis.picture.pieces <= analysis.media.duration).all()
        assert all(
            np.isfinite(v).all() for v in (analysis.picture.vectors, analysis.motion.values, analysis.sound.values)
        )


def test_a_missing_file_may_be_tried_again(tmp_path):
    with pytest.raises(Unavailable, match=r"gone\.mp4: no such file"):
        analyse(tmp_path / "gone.mp4")


def test_a_probe_that_hangs_is_given_up(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "stuck.mp4")
    monkeypatch.setattr(ffmpeg, "PATIENCE", 0.3)
    with pytest.raises(UnreadableVideo, match="hung"):
        ffmpeg.inspect(tmp_path / "stuck.mp4", "-show_format")


@pytest.fixture(scope="module")
def long(good):
    return encode(good.with_name("long.mp4"), "-stream_loop", 200, "-i", good, "-c", "copy")


def test_a_decoder_that_hangs_is_given_up_and_ended(long, monkeypatch):
    def freeze(*_):
        monkeypatch.setattr(ffmpeg, "PATIENCE", 1)
        for process in decoders():
            process.suspend()

    with pytest.raises(UnreadableVideo, match="hung"):
        analyse(long, QUIET, on_frame=freeze)
    assert not decoders()


def test_a_decoder_that_is_killed_does_not_pass_for_a_short_video(long):
    with pytest.raises(Unavailable, match="ffmpeg was stopped"):
        analyse(long, QUIET, on_frame=lambda *_: [process.send_signal(signal.SIGKILL) for process in decoders()])


def test_cancelling_ends_the_decoder(long):
    def interrupt(share):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse(long, QUIET, on_progress=interrupt)
    assert not decoders()
