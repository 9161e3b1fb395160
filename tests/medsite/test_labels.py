import contextlib
import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import RecountError
from indexer.textfile import read_stream
from medsite.actions.events import add_event, label
from medsite.actions.finding import VideoFinder
from medsite.actions.labels import export_labels, import_labels
from medsite.label_file import parse_seconds, read_rows
from medsite.models import Event, Label
from tests.analyses import Footage
from tests.medsite.stock import stock

CLEAN = "event,video,label,start,end\nfête,été.mp4,positive,,\nfête,tape.mp4,near-miss,61.5,90\n"
IMPORTED = {("fête", "été.mp4", "positive", None, None), ("fête", "tape.mp4", "near-miss", 61.5, 90.0)}


@pytest.fixture
def videos(library):
    footage = Footage()
    paths = ["/a/e\u0301te\u0301.mp4", "/a/tape.mp4", "/a/clip.mp4", "/b/clip.mp4", os.fsdecode(b"/a/\xff;=.mp4")]
    return [stock(footage.video(seconds=100), path) for path in paths]


def stored():
    return set(Label.objects.values_list("event__name", "video__name", "kind", "start", "end"))


def test_a_file_as_spreadsheets_save_it_gives_the_labels_of_a_clean_one(videos):
    for data in [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";").replace("61.5", "61,5")).encode(),
        ("Our labels,,\n\n" + CLEAN.replace("\n", "\n,,,,\n")).encode(),
        "Note,Label , VIDEO,Event,End,Start\nx,Yes,ÉTÉ.MP4,fête\n,Near miss,a\\tape.mp4,Fête,0:01:30,1:01.5".encode(),
        (CLEAN * 2).encode(),
    ]:
        Event.objects.all().delete()
        assert import_labels(read_stream(io.BytesIO(data), "labels.csv"), "labels.csv") == (2, 2)
        assert stored() == IMPORTED


def test_importing_again_changes_only_what_differs(videos):
    import_labels(CLEAN, "labels.csv")
    assert import_labels(CLEAN, "labels.csv") == (2, 0)
    assert import_labels("event,video,label\nFÊTE,été.mp4,negative", "labels.csv") == (1, 1)
    assert ("fête", "été.mp4", "negative", None, None) in stored()
    assert Label.objects.count() == 2


def test_every_bad_row_is_named_and_nothing_is_imported(videos):
    faults = {
        "party,gone.mp4,positive": "gone.mp4 is not in the library",
        "party,clip.mp4,positive": "names several videos",
        "party,tape.mp4,maybe": '"maybe" is not positive',
        ",tape.mp4,positive": "needs a name",
        "party,,positive": "names no video",
        "party,tape.mp4,positive,5,": "both a start and an end",
        "party,tape.mp4,positive,9,5": "does not run forwards",
        "party,tape.mp4,positive,5,500": "passes the video's end",
        'party,tape.mp4,positive,0,"1,200"': "decimals or thousands",
        "fête,été.mp4,negative": "Row 2 calls the same video positive",
    }
    with pytest.raises(RecountError) as raised:
        import_labels(CLEAN + "\n".join(faults), "labels.csv")
    heading, *lines = str(raised.value).splitlines()
    assert heading.startswith("labels.csv")
    for number, (line, cause) in enumerate(zip(lines, faults.values(), strict=True), 4):
        assert line.startswith(f"  row {number}: ")
        assert cause in line
    assert not Event.objects.exists()


@pytest.mark.parametrize("text", ["", "event,video\na,b", "event,video,label", "event,video,label,label\na,b,c,d"])
def test_a_file_without_usable_labels_is_refused_by_name(videos, text):
    with pytest.raises(RecountError, match=r"labels\.csv"):
        import_labels(text, "labels.csv")


def test_exported_labels_import_as_they_were_and_hold_no_formula(videos):
    event = add_event('=HYPERLINK("x"), 1')
    for video in videos:
        label(event, video, "negative")
    label(event, videos[1], "positive", 1.25, 7.0)
    before, text = stored(), export_labels()
    Event.objects.all().delete()
    import_labels(read_stream(io.BytesIO(text.encode()), "labels.csv"), "labels.csv")
    assert stored() == before
    assert "\"'=HYPERLINK" in text


def test_the_last_parts_of_a_path_tell_namesakes_apart(videos):
    assert [VideoFinder([name]).find(name)[1] for name in ("/a/clip.mp4", "b/clip.mp4")] == [videos[2].pk, videos[3].pk]
    with pytest.raises(RecountError, match="not in the library"):
        VideoFinder(["/elsewhere/tape.mp4"]).find("/elsewhere/tape.mp4")


@settings(derandomize=True)
@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 5999), st.sampled_from(".,"))
def test_a_clock_reads_as_its_seconds(hours, minutes, hundredths, mark):
    text = f"{hours}:{minutes:02}:{hundredths / 100:05.2f}".replace(".", mark)
    assert parse_seconds(text) == pytest.approx(3600 * hours + 60 * minutes + hundredths / 100)


def test_a_time_may_be_in_a_spreadsheets_scientific_form():
    assert parse_seconds("1.25E+01") == parse_seconds("1,25e1") == 12.5


@settings(derandomize=True, max_examples=300)
@given(st.text(alphabet=st.sampled_from(',;\t"\n\r\0:. 1é') | st.characters()))
def test_any_text_gives_rows_in_order_or_a_clear_error(text):
    with contextlib.suppress(RecountError):
        numbers = [row.number for row in read_rows(f"event,video,label\n{text}", "labels.csv")]
        assert numbers == sorted(set(numbers))
    with contextlib.suppress(RecountError):
        assert (parse_seconds(text) or 0) >= 0


def test_a_kit_saved_as_rich_text_is_refused(videos):
    with pytest.raises(RecountError, match="Save it as plain text"):
        add_event("party", r"{\rtf1\ansi A cake.}")
