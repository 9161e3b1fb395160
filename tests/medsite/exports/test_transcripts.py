import html

import av
import pytest

from indexer.analysis import Word
from indexer.errors import RecountError
from medsite.exports import export_transcript
from medsite.exports.transcripts import LINE_LENGTH, LONGEST_CUE, cues
from medsite.models import Correction
from tests.medsite.exports.conftest import text_of
from tests.recounting.transcripts import spoken

CONTAINERS = {"srt": "srt", "vtt": "webvtt"}


def read_back(key, video):
    """Each cue's start, end and text, as ffmpeg reads them."""
    with export_transcript(key, video).file as file, av.open(file, "r", CONTAINERS[key]) as subtitles:
        packets = [packet for packet in subtitles.demux() if packet.size]
        return [(each.pts / 1000, (each.pts + each.duration) / 1000, bytes(each).decode()) for each in packets]


@pytest.mark.parametrize("key", CONTAINERS)
def test_cues_end_with_sentences_and_pauses_and_hold_corrections(described, key):
    words = (*spoken("Good dog. Sit down").speech, Word(3599.9996, 3661.5, "très", 0.9), Word(4000, 4000, "bien", 0.9))
    video = described("Tape 1.mov", words)
    Correction.objects.create(video=video, start=1.5, end=1.9, text="up")
    assert read_back(key, video) == [
        (0, 0.9, "Good dog."),
        (1, 1.9, "Sit up"),
        (3600, 3661.5, "très"),
        (4000, 4000.001, "bien"),
    ]


def test_what_was_said_never_becomes_markup_or_another_cue(described):
    said = "<i>a</i> & {\\an8} --> b"
    video = described("a.mov", spoken(said).speech)
    ((_, _, vtt),), ((_, _, srt),) = read_back("vtt", video), read_back("srt", video)
    assert html.unescape(vtt) == said
    assert not set(vtt) & set("<>")
    assert srt == "\uff1ci\uff1ea\uff1c/i\uff1e & \uff5b\\an8\uff5d --\uff1e b"


@pytest.mark.parametrize("word", ["la", "extraordinarily", "很好很好很好很好"])
def test_unbroken_talk_is_cut_into_cues_that_can_be_read(word):
    found = list(cues(spoken(f"{word} " * 60).speech))
    assert "".join("".join(cue.text.split()) for cue in found) == word * 60
    for cue in found:
        assert cue.end - cue.start <= LONGEST_CUE
        assert cue.text.count("\n") <= 1
        assert max(map(len, cue.text.splitlines())) <= LINE_LENGTH


def test_the_file_is_named_after_the_video_and_a_silent_one_is_refused(described):
    export = export_transcript("vtt", described("Tape 1.mov", spoken("Hello.").speech))
    assert (export.filename, text_of(export)) == ("tape-1.vtt", "WEBVTT\n\n00:00:00.000 --> 00:00:00.400\nHello.\n\n")
    with pytest.raises(RecountError, match=r"silent\.mov has no transcript"):
        export_transcript("srt", described("silent.mov"))
