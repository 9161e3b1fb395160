import os
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import subtitles
from indexer.errors import RecountError
from indexer.probe import probe
from tests.media import encode, tone, write_video

SRT = "1\n00:00:01,000 --> 00:00:02,000\nCafé is\nopen.\n\n2\n00:00:03,000 --> 00:00:04,000\nCome in!\n"
VTT = """WEBVTT - a title

STYLE
::cue { color: white }

first cue
00:01.000 --> 00:02.000 align:start line:0%
<v Ann>Caf&eacute; <i>is</i></v>
open.

NOTE nobody says this

00:02.500 --> 00:02.600

second cue
00:00:03.000 --> 00:00:04.000
Come in!
"""


def cue(text, start=1, end=3):
    return f"1\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n"


def said(words):
    return " ".join(word.text for word in words)


def read(path):
    return subtitles.read(path, probe(path))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mp4", "red", "red", "red", sound=tone(6), size=(64, 48))


@pytest.fixture
def video(clip, tmp_path):
    return encode(tmp_path / "my [talk].mp4", "-i", clip, "-c", "copy")


def test_a_cue_is_shared_among_its_words():
    times = [(word.start, word.end, word.text) for word in subtitles.parse(cue("abcd efgh", 1, 3))]
    assert times == [(1.0, 1.8, "abcd"), (2.0, 2.8, "efgh")]


def test_words_neither_linger_nor_outlast_the_video():
    assert subtitles.parse(cue("Hello", 1, 50))[0].end == 2.5
    assert said(subtitles.parse(SRT, duration=2.5)) == "Café is open."


@pytest.mark.parametrize(
    "data",
    [
        SRT.encode("utf-8-sig"),
        SRT.encode("utf-16"),
        SRT.encode("cp1252"),
        SRT.replace("\n", "\r\n").encode(),
        SRT.replace("\n", "\r").encode(),
        SRT.replace("\n", "\r\r\n").encode(),
        SRT.replace("\n", " \t\n").encode(),
        SRT.replace("\n\n", "\n").encode(),
        SRT.replace(",000", ".0").replace(" --> ", "-->").encode(),
        SRT.replace(",000", "").encode(),
        SRT.strip().encode(),
        "\n\n".join(reversed(SRT.strip().split("\n\n"))).encode(),
        SRT.replace("é", "e\u0301").replace("open", "open\0").encode(),
        VTT.encode(),
        VTT.replace("\n", "\r").encode(),
        VTT.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_files_as_people_save_them(video, data):
    video.with_suffix(".srt").write_bytes(data)
    assert read(video) == subtitles.parse(SRT)
    assert said(subtitles.parse(SRT)) == "Café is open. Come in!"


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ('{\\an8}<font color="red">Red</font> &amp; <b>bold</b>', "Red bold"),
        ("[door\nslams]\n♪ ♪\n(sighs) Fine.", "Fine."),
        ("- ANN LEE: Ready?\n>> BOB: Yes.\n-No.", "Ready? Yes. No."),
        ("when x < y and y > z", "when x y and y z"),
        ("It happened long ago in\n1984", "It happened long ago in 1984"),
        ("from 00:00:10,000 to 00:00:20,000 " + "of the long recording " * 3, None),
        ("GPS(8.54, 47.37, 18) ISO:100 Shutter:240 F2.8", ""),
    ],
)
def test_only_what_is_said_is_kept(text, spoken):
    assert said(subtitles.parse(cue(text))) == (text.strip() if spoken is None else spoken)


def test_rolling_captions_give_each_word_once():
    text = """WEBVTT

00:00.000 --> 00:02.000
\x20
we<00:00:00.500><c> bake</c><00:00:01.000><c> bread</c>

00:02.000 --> 00:02.010
we bake bread

00:02.010 --> 00:04.000
we bake bread
every<00:00:03.000><c> day</c>

00:09.000 --> 00:10.000
every day
"""
    assert said(subtitles.parse(text)) == "we bake bread every day every day"


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ([".SRT"], ".SRT"),
        ([".mp4.vtt"], ".mp4.vtt"),
        ([".pt-BR.sdh.srt"], ".pt-BR.sdh.srt"),
        ([".en.forced.srt", " 2.srt"], None),
        ([".en.srt", ".fr.srt"], None),  # nothing says which is spoken
        ([".two.srt", ".two.mp4"], None),  # another video's
    ],
)
def test_which_sidecar_is_read(video, names, chosen):
    for number, name in enumerate(names):
        video.with_name(video.stem + name).write_text(cue(f"subtitle{number}"))
    assert said(read(video)) == (f"subtitle{names.index(chosen)}" if chosen else "")


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", "-c:s mov_text"), ("a.mkv", "-c:s ass"), ("late.mkv", "-c:s srt -output_ts_offset 7")],
)
def test_subtitles_inside_a_file_keep_the_players_clock(clip, tmp_path, name, options):
    (source := tmp_path / "source.srt").write_text(SRT)
    words = read(encode(tmp_path / name, "-i", clip, "-i", source, "-c", "copy", *options.split()))
    assert said(words) == "Café is open. Come in!"
    assert (words[0].start, words[3].start) == pytest.approx((1, 3), abs=0.1)


def test_the_track_in_the_spoken_language_is_chosen(clip, tmp_path):
    inputs = []
    for text in "english", "forced", "german":
        (tmp_path / f"{text}.srt").write_text(cue(text))
        inputs += ["-i", tmp_path / f"{text}.srt"]
    options = """-map 0 -map 1 -map 2 -map 3 -c copy -metadata:s:a language=ger -metadata:s:s:0 language=eng
        -metadata:s:s:1 language=deu -disposition:s:1 forced -metadata:s:s:2 language=deu"""
    video = encode(tmp_path / "film.mkv", "-i", clip, *inputs, *options.split())
    assert said(read(video)) == "german"
    (tmp_path / "film.de.srt").write_text(cue("beside"))
    assert said(read(video)) == "beside"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(cue("Привет, как дела").encode("cp1251"), "UTF-8"), (b"<html>Not found</html>", "No line gives times")],
)
def test_a_bad_sidecar_is_named_and_passed_over(video, caplog, data, cause):
    video.with_suffix(".srt").write_bytes(data)
    video.with_suffix(".vtt").write_text(VTT)
    assert said(read(video)) == "Café is open. Come in!"
    assert "my [talk].srt" in caplog.text
    assert cause in caplog.text


STAMPS = st.builds("{}:{:02}:{:02},{}".format, st.integers(0, 2), *[st.integers(0, 99)] * 2, st.integers(0, 9999))
LINES = st.one_of(
    st.builds("{} --> {}".format, STAMPS, STAMPS),
    st.sampled_from(
        ["", "WEBVTT", "NOTE", "7", "<i>some words", "&#xD800;&#0;", "&#" + "1" * 5000, "{\\", "٣:٣ --> ٤:٤", "A: (b"]
    ),
    st.text(max_size=20),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(LINES, max_size=12), st.sampled_from(["\n", "\r\n", "\r"]), st.floats(0, 1e6))
def test_any_text_gives_ordered_words_inside_the_video_or_a_message(lines, newline, duration):
    try:
        words = subtitles.parse(newline.join(lines), duration)
    except RecountError:
        return
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert all(0 <= word.start <= word.end <= duration + 0.001 and word.text.split() == [word.text] for word in words)
    said(words).encode()  # no lone surrogates


@pytest.mark.parametrize("filler", [" ", "\n", "\r", "<a", "(", "1", "1:", "1\n", "A ", "&#1"])
def test_a_megabyte_of_one_thing_is_read_in_one_pass(filler):
    text = filler * 500_000 + "\n" + cue("Hello " * 2000) + cue(filler * 500_000, 9, 10)
    assert subtitles.parse(text, duration=5)[0].text == "Hello"


def test_clips_share_one_listing_of_their_folder_until_it_changes(tmp_path):
    streams = probe(write_video(tmp_path / "clip0.mp4", "house", sound=tone(4)))
    for number in range(5):
        (tmp_path / f"Clip{number}.srt").write_text(cue(f"take {'abcde'[number]}"))
    os.utime(tmp_path, (1e9, 1e9))
    with mock.patch("os.listdir", wraps=os.listdir) as listdir:
        heard = [said(subtitles.read(tmp_path / f"clip{number}.mp4", streams)) for number in range(6)]
    assert (heard, listdir.call_count) == (["take a", "take b", "take c", "take d", "take e", ""], 1)

    for number in 5, 6:  # the second change may fall in the same tick of the folder's clock
        (tmp_path / f"clip{number}.srt").write_text(cue("late"))
        assert said(subtitles.read(tmp_path / f"clip{number}.mp4", streams)) == "late"
