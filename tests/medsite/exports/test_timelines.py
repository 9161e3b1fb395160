from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import RecountError
from medsite.exports import export_results
from medsite.exports.cuts import frame_spans, smpte_rate
from tests.medsite.exports.conftest import NTSC, result, text_of
from tests.medsite.media.clocks import H264, add_file, write_clock

FRAME = 1001 / 30000
READERS = {"otio": ("otio_json", {}), "xml": ("fcp_xml", {}), "edl": ("cmx_3600", {"rate": 30000 / 1001})}


def exported(key, *results, title="dogs"):
    return text_of(export_results(key, title, results))


def read_back(key, *results, title="dogs"):
    adapter, options = READERS[key]
    timeline = otio.adapters.read_from_string(exported(key, *results, title=title), adapter, **options)
    return timeline if isinstance(timeline, otio.schema.Timeline) else timeline[0]


def frames(track):
    """Each clip's first frame by its source's timecode, its length, and its place in the track."""
    return [
        (clip.source_range.start_time.value, clip.duration().value, round(clip.range_in_parent().start_time.value))
        for clip in track.find_clips()
    ]


def events(edl):
    return [line.split()[2:] for line in edl.splitlines() if line[:3].isdigit()]


@pytest.mark.parametrize("key", READERS)
@pytest.mark.parametrize(("timecode", "origin"), [("01:00:00;00", 107_892), ("01:00:00:00", 108_000), ("", 0)])
def test_cuts_are_exact_at_29_97_an_hour_in_and_count_from_the_sources_timecode(described, key, timecode, origin):
    video = described("a.mov", timecode=timecode)
    timeline = read_back(key, result(video, (1798 * FRAME, 1803 * FRAME), (107_001 * FRAME, 107_101 * FRAME)))
    expected = [(origin + 1798, 5, 0), (origin + 107_001, 100, 5)]
    assert frames(timeline.video_tracks()[0]) == frames(timeline.audio_tracks()[0]) == expected
    assert [clip.source_range.start_time.rate for clip in timeline.find_clips()][:2] == pytest.approx([1 / FRAME] * 2)


def test_an_edl_carries_a_cameras_drop_frame_timecode_over_the_minute(library, tmp_path):
    video = add_file(write_clock(tmp_path / "cam 1.mov", f"{H264} -timecode 09:00:59;20", seconds=2, rate=NTSC))
    assert exported("edl", result(video, (9 * FRAME, 10 * FRAME), (30 * FRAME, 45 * FRAME))).split("\r\n") == [
        "TITLE: dogs",
        "FCM: DROP FRAME",
        "",
        "001  AX       AA/V  C        09:00:59;29 09:01:00;02 00:00:00;00 00:00:00;01",
        "* FROM CLIP NAME: cam 1.mov",
        "* COMMENT: a dog",
        "",
        "002  AX       AA/V  C        09:01:00;22 09:01:01;07 00:00:00;01 00:00:00;16",
        "* FROM CLIP NAME: cam 1.mov",
        "* COMMENT: a dog",
        "",
    ]


def test_final_cut_gets_the_files_timecode_and_frames_counted_from_its_start(described):
    video = described("a b&c.mov", timecode="01:00:00;02", duration=100 * FRAME)
    sequence = ElementTree.fromstring(exported("xml", result(video, (10 * FRAME, 25 * FRAME)))).find(".//sequence")
    clip = sequence.find("media/video/track/clipitem")
    expected = {
        **{"in": "10", "out": "25", "start": "0", "end": "15", "rate/timebase": "30", "rate/ntsc": "TRUE"},
        "file/pathurl": "file:///tapes/a%20b%26c.mov",
        "comments/mastercomment1": "a dog",
        "file/duration": "100",
        "file/timecode/string": "01:00:00;02",
        "file/timecode/frame": "107894",
        "file/timecode/displayformat": "DF",
    }
    assert {path: clip.findtext(path) for path in expected} == expected
    assert sequence.findtext("media/video/format/samplecharacteristics/width") == "1920"
    assert sequence.find("media/audio/track/clipitem/file").get("id") == clip.find("file").get("id")


@pytest.fixture
def mixed(described):
    return [
        result(described("ntsc.mov", timecode="01:00:00;00"), (0, 30 * FRAME), (60 * FRAME, 90 * FRAME)),
        result(described("pal.mov", frame_rate="25/1", timecode="10:00:00:00", has_sound=False), (4, 4.96)),
        result(described("talk.wav", frame_rate="", width=0, height=0), (2, 3)),
        result(described("last.mov"), (0, 30 * FRAME)),
    ]


def test_an_edl_of_mixed_sources_keeps_each_ones_timecode(mixed):
    assert events(exported("edl", *mixed))[2:] == [
        ["V", "C", "10:00:04:00", "10:00:04:24", "00:00:02;00", "00:00:02;29"],
        ["AA", "C", "00:00:02:00", "00:00:03:00", "00:00:02;29", "00:00:03;29"],
        ["AA/V", "C", "00:00:00:00", "00:00:01:00", "00:00:03;29", "00:00:04;29"],
    ]


def test_final_cut_places_mixed_sources_end_to_end_in_the_sequences_frames(mixed):
    media = ElementTree.fromstring(exported("xml", *mixed)).find(".//sequence/media")
    picture, sound = (
        [[int(clip.findtext(part)) for part in ("start", "end")] for clip in media.iterfind(f"{kind}/track/clipitem")]
        for kind in ("video", "audio")
    )
    assert picture == [[0, 30], [30, 60], [60, 89], [119, 149]]
    assert sound == [[0, 30], [30, 60], [89, 119], [119, 149]]


@pytest.mark.parametrize("key", ["otio", "xml"])
def test_mixed_sources_are_read_back_at_their_own_seconds(mixed, key):
    pal = read_back(key, *mixed).video_tracks()[0].find_clips()[2]
    start = pal.source_range.start_time - pal.media_reference.available_range.start_time
    assert (start.to_seconds(), pal.duration().to_seconds()) == pytest.approx((4, 0.96), abs=FRAME / 2)
    assert pal.media_reference.available_range.start_time.to_timecode() == "10:00:00:00"


@pytest.mark.parametrize("key", READERS)
def test_names_and_words_stay_text(described, key):
    awkward = "<a> & 犬\r\n002  AX  V  C\x00\x0b"
    timeline = read_back(key, result(described("<b>\n&.mov"), (0, 1), text=awkward), title=awkward)
    assert timeline.name == "<a> & 犬 002 AX V C"
    assert [clip.name for clip in timeline.video_tracks()[0]] == ["<b> &.mov"]


def test_overlapping_evidence_is_one_cut_and_none_is_refused(described):
    video = described("a.mov", frame_rate="25/1")
    assert [event[2:4] for event in events(exported("edl", result(video, (1, 3), (2, 4), (2.5, 3))))] == [
        ["00:00:01:00", "00:00:04:00"]
    ]
    with pytest.raises(RecountError, match="no evidence to cut"):
        exported("otio", result(video))
    with pytest.raises(RecountError, match="holds 999 cuts, and this has 1000"):
        exported("edl", result(video, *((2 * n, 2 * n + 1) for n in range(1000))))


@pytest.mark.parametrize(
    ("stated", "counted"),
    [("2997/100", NTSC), ("30/1", "30"), ("15/1", "30"), ("25/2", "25"), ("120000/1001", "60000/1001"), ("", "25")],
)
def test_any_frame_rate_is_counted_at_a_timecode_rate(stated, counted):
    assert smpte_rate(stated) == Fraction(counted)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 2_500_000), st.integers(1, 1000), st.sampled_from([NTSC, "24000/1001", "25", "60000/1001"]))
def test_times_rounded_to_the_millisecond_give_their_frames_back(first, count, rate):
    span = (round(float(frame / Fraction(rate)), 3) for frame in (first, first + count))
    observations = result(None, tuple(span)).recounting.best
    assert frame_spans(observations, Fraction(rate), 10**6) == [(first, first + count, ["a dog"])]
