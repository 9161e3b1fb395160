"""Files as phones, cameras, browsers and broadcasters write them."""

import os
import shutil
import struct
from contextlib import closing

import cv2
import numpy as np
import pytest

from indexer import filters
from indexer.decode import Decoder
from indexer.pipeline import analyse
from indexer.probe import probe
from indexer.reading import SKETCH
from tests.media import H264, SAMPLE_RATE, Scene, draw, encode, tone, write_frames, write_sound, write_video

QUIET = ("speech", "text")
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
BEEP = np.concatenate([np.zeros(2 * SAMPLE_RATE), tone(1), np.zeros(SAMPLE_RATE)])


def read(path):
    """The analysis, and the frames that the model saw."""
    frames = {}
    analysis = analyse(path, QUIET, on_frame=frames.__setitem__)
    return analysis, [frames[time] for time in sorted(frames)]


def error(frame, expected):
    """In grey levels."""
    assert frame.shape[1] / frame.shape[0] == pytest.approx(expected.shape[1] / expected.shape[0], rel=0.02)
    return cv2.absdiff(cv2.resize(frame, expected.shape[1::-1], interpolation=cv2.INTER_AREA), expected).mean()


def assert_in_time(analysis, shift=0):
    """The cut and the beep of `plain` come at two seconds."""
    assert analysis.picture.shots.ravel() == pytest.approx([0, 2 + shift, 2 + shift, 4 + shift], abs=0.11)
    assert analysis.sound.times[[0, -1]] == pytest.approx([2 + shift, 3 + shift], abs=0.15)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("plain") / "plain.mp4", "house", "car", sound=BEEP, rate=25)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_turned_video_is_seen_upright(tmp_path, turns, mirrored):
    upright = draw("sailboat", words="ALOFT")
    path = write_frames(tmp_path / "phone.mp4", [np.rot90(upright[:, ::-1] if mirrored else upright, -turns)] * 5)
    (a, b), (c, d) = np.linalg.matrix_power([[0, -1], [1, 0]], turns) * [-1 if mirrored else 1, 1] << 16
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)  # the track's display matrix
    path.write_bytes(data)
    analysis, (frame,) = read(path)
    assert (analysis.media.width, analysis.media.height) == (320, 240)
    assert error(frame, upright) < 4


def test_wide_pixels_are_unsqueezed(tmp_path):
    options = f"-vf scale=240:240,setsar=16/9 {H264}"
    analysis, (frame,) = read(write_video(tmp_path / "tape.mp4", "car", size=(426, 240), options=options))
    assert (analysis.media.width, analysis.media.height) == (427, 240)
    assert error(frame, draw("car", (426, 240))) < 4


def hdr_signal(rgb, transfer):
    """An ordinary picture in HDR, with its white at 203 nits, by the formulas of BT.2087 and BT.2100."""
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * (rgb / 255) ** 2.4 @ np.transpose(to_bt2020) + 1e-6
    if transfer == "smpte2084":
        power = (nits / 10_000) ** (2610 / 16384)
        return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    scene = nits / 1000 * (nits @ [0.2627, 0.6780, 0.0593] / 1000)[..., None] ** (-1 / 6)
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), 0.178833 * np.log(abs(12 * scene - 0.284669)) + 0.559911)


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_is_not_washed_out(tmp_path, transfer):
    expected = (draw("car") * 0.75).astype(np.uint8)
    signal = (hdr_signal(expected, transfer) * 255).round()
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020:colorspace=bt2020nc"
    options = f"-vf scale=out_color_matrix=bt2020,format=yuv420p10,{tags} {HEVC}"
    _, (frame,) = read(write_frames(tmp_path / "hdr.mp4", [signal] * 5, options=options))
    assert error(frame, expected) < 6 < error(signal.astype(np.uint8), expected) / 2


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_highlights_keep_their_order_and_stay_in_range(transfer):
    greys = filters.tone_map(np.linspace(0, 1, 50).repeat(3).reshape(-1, 3), transfer)
    assert (np.diff(greys, axis=0) > 0).all()
    assert (greys.min(), greys.max()) == (0, pytest.approx(0.98, abs=0.02))


@pytest.mark.parametrize("size", [(320, 240), (960, 720)])
def test_interlacing_leaves_no_combs_or_ghosts(tmp_path, size):
    still = draw("chessboard", size)
    fields = [np.roll(still, number * size[0] // 30, axis=1) for number in range(12)]
    options = "-vf tinterlace=interleave_top,setfield=tff -c:v mpeg2video -q:v 2 -flags +ilme+ildct"
    _, (frame,) = read(write_frames(tmp_path / "tape.mpg", fields, rate=50, options=options))
    assert min(error(frame, cv2.resize(field, (320, 240), interpolation=cv2.INTER_AREA)) for field in fields) < 9


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("late.mp4", "-c copy -output_ts_offset 7"),
        ("late.mkv", "-c copy -output_ts_offset 1700000000"),
        ("broadcast.ts", "-c:v copy -c:a ac3 -ar 48000 -ac 6 -output_ts_offset 1000"),
        ("wrapping.ts", "-c copy -output_ts_offset 95441"),
        ("disc.vob", "-c:v mpeg2video -q:v 3 -bf 2 -c:a mp2 -ar 48000"),
        ("old.avi", "-c:v mpeg4 -q:v 3 -c:a pcm_u8"),
        ("old.wmv", "-c:v wmv2 -q:v 3 -c:a wmav2 -ar 44100"),
        ("flash.flv", "-c copy"),
        ("fragmented.mp4", "-c copy -movflags frag_keyframe+empty_moov"),
        ("no duration.webm", "-c:v libvpx -deadline realtime -threads 1 -b:v 500k -c:a libopus -live 1"),
        ("variable.mp4", f"-vf select=lt(t\\,1)+not(mod(n\\,10))+gt(t\\,3.5) -fps_mode vfr -c:a copy {H264}"),
        ("full range.mov", "-c:v mjpeg -q:v 4 -c:a copy"),
        ("editing.mov", "-c:v prores -profile:v 0 -c:a pcm_s24le"),
        ("odd size.mkv", "-vf scale=213:161 -c:v ffv1 -c:a copy"),
        ("large.mp4", f"-vf scale=1280:720 -c:a copy {H264} -bf 1"),
    ],
)
def test_the_same_footage_has_the_same_times_in_any_form(plain, tmp_path, name, options):
    assert_in_time(read(encode(tmp_path / name, "-i", plain, *options.split()))[0])


@pytest.mark.parametrize("name", ["late.mkv", "late.mp4", "late.ts"])
@pytest.mark.parametrize("late", ["v", "a"])
def test_a_track_that_starts_late_keeps_its_place(plain, tmp_path, late, name):
    early = "a" if late == "v" else "v"
    inputs = ["-i", plain, "-itsoffset", 1.5, "-i", plain, "-map", f"0:{early}", "-map", f"1:{late}"]
    path = encode(tmp_path / name, *inputs, "-c", "copy")
    cut = analyse(path, ("sound", *QUIET)).picture.shots[1, 0]
    beep = analyse(path, ("picture", "motion", *QUIET)).sound.times[0]
    assert (cut, beep) == pytest.approx((3.5, 2) if late == "v" else (2, 3.5), abs=0.15)


def test_times_do_not_drift_at_29_97_frames_a_second(tmp_path):
    scenes = Scene("house", 3000 * 1001 / 30_000), Scene("car", 1)
    options = f"{H264} -timecode 01:00:00;00 -metadata creation_time=2019-05-04T12:30:00Z"
    analysis, _ = read(write_video(tmp_path / "ntsc.mov", *scenes, size=(64, 48), rate="30000/1001", options=options))
    assert analysis.picture.shots[1, 0] == pytest.approx(100.1, abs=0.001)
    media = analysis.media
    assert (media.frame_rate, media.timecode, media.date) == ("30000/1001", "01:00:00;00", "2019-05-04T12:30:00+00:00")


def test_a_recording_may_change_its_size_and_sound_half_way(plain, tmp_path):
    first = encode(tmp_path / "1.ts", "-i", plain, "-t", 2, "-ac", 2, "-ar", 48_000, "-c:a", "aac", *H264.split())
    options = f"-ss 2 -vf scale=480:360 -ac 6 -ar 48000 -c:a aac -output_ts_offset 2 {H264}"
    second = encode(tmp_path / "2.ts", "-i", plain, *options.split())
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    analysis, frames = read(tmp_path / "joined.ts")
    assert analysis.picture.shots.ravel() == pytest.approx([0, 2, 2, 4], abs=0.2)
    assert analysis.sound.times[[0, -1]] == pytest.approx([2, 3], abs=0.15)
    assert error(frames[-1], draw("car")) < 5
    for _ in range(15):  # how far the sound has come when the picture changes is a race in ffmpeg
        with closing(Decoder(tmp_path / "joined.ts", probe(tmp_path / "joined.ts"), [SKETCH], True, 2)) as decoder:
            assert sum((np.abs(data) > 0.02).sum() for view, _, data in decoder if not view) > 0.85 * SAMPLE_RATE


def test_a_slide_show_with_one_frame_a_slide(tmp_path):
    analysis, frames = read(write_frames(tmp_path / "slides.mp4", map(draw, ("house", "car", "moon")), rate="1/20"))
    assert analysis.picture.shots.tolist() == [[0, 20], [20, 40], [40, 60]]
    assert error(frames[-1], draw("moon")) < 4


@pytest.mark.parametrize("name", ["one.mp4", "one.gif", "one.h264"])
def test_a_single_frame_is_a_video(tmp_path, name):
    analysis, (frame,) = read(write_frames(tmp_path / name, [draw("car")], rate=25, options=""))
    assert (len(analysis.picture.shots), analysis.media.has_sound) == (1, False)
    assert error(frame, draw("car")) < 25


@pytest.mark.parametrize("suffix", ["wav", "mp3", "flac", "m4a", "opus", "aac"])
def test_a_sound_file_has_sound_and_no_shots(tmp_path, suffix):
    analysis, frames = read(write_sound(tmp_path / f"beep.{suffix}", BEEP))
    assert (analysis.media.duration, analysis.media.width) == (pytest.approx(4, abs=0.2), 0)
    assert (len(analysis.picture.shots), frames) == (0, [])
    assert np.median(analysis.sound.times) == pytest.approx(2.5, abs=0.15)


@pytest.fixture
def cover(tmp_path):
    return write_frames(tmp_path / "cover.png", [draw("moon", (640, 640))], options="")


def test_the_cover_of_a_song_is_not_a_video(tmp_path, cover):
    inputs = ["-i", write_sound(tmp_path / "beep.wav", BEEP), "-i", cover, "-map", 0, "-map", 1]
    assert probe(encode(tmp_path / "song.mp3", *inputs, "-c:v", "copy")).video is None


def test_cover_art_as_the_first_picture_is_passed_over(plain, tmp_path, cover):
    analysis, frames = read(encode(tmp_path / "film.mkv", "-i", cover, "-i", plain, "-map", 0, "-map", 1, "-c", "copy"))
    assert_in_time(analysis)
    assert error(frames[0], draw("house")) < 4


@pytest.mark.parametrize("flags", [("0", "default"), ("default+comment", "0")])
def test_the_main_one_of_several_sound_tracks_is_heard(plain, tmp_path, flags):
    inputs = ["-i", plain, "-i", write_sound(tmp_path / "other.wav", tone(4)), "-map", "0:v", "-map", 1, "-map", "0:a"]
    options = ["-c", "copy", "-disposition:a:0", flags[0], "-disposition:a:1", flags[1]]
    assert_in_time(read(encode(tmp_path / "tracks.mkv", *inputs, *options))[0])


@pytest.mark.parametrize(
    "name",
    ["two 'odd' \"names\"", "-i", "pipe:0", "take %d of 100%", "a,b;[c]\\\n", "🎂 cafe\u0301", os.fsdecode(b"caf\xe9")],
    ids=ascii,
)
def test_any_name_will_do(plain, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert_in_time(read(shutil.copy(plain, f"{name}.mp4"))[0])


def test_a_wrong_suffix_and_tags_that_are_not_utf8_do_no_harm(plain, tmp_path):
    title = os.fsdecode(b"title=caf\xe9")
    assert_in_time(read(encode(tmp_path / "a.avi", "-i", plain, "-c", "copy", "-metadata", title, "-f", "mp4"))[0])


def test_broken_samples_count_as_silence(tmp_path):
    samples = np.concatenate([np.tile([np.nan, np.inf], SAMPLE_RATE), BEEP[2 * SAMPLE_RATE :]])
    analysis = analyse(write_sound(tmp_path / "broken.wav", samples, "-c:a pcm_f32le"))
    assert analysis.sound.times[[0, -1]] == pytest.approx([2, 3], abs=0.15)
    assert np.isfinite(analysis.sound.values).all()
    assert analysis.speech == ()
