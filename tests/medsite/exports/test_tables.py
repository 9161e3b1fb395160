import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.errors import RecountError, Unavailable
from medsite.actions.search import Request
from medsite.exports import export_results, export_search
from medsite.exports.spreadsheet import unguard, write_csv
from tests.analyses import Footage
from tests.medsite.exports.conftest import result, text_of
from tests.medsite.stock import stock


def rows_of(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_a_spreadsheet_has_a_row_for_each_observation_and_for_a_video_without_any(described):
    results = [result(described("a.mov"), (7, 9.5), (1.23456, 2), text='café, "so"\nit is'), result(described("b.mov"))]
    rows = rows_of(text_of(export_results("csv", "dogs", results)))
    assert [list(row.values()) for row in rows] == [
        ["dogs", "1", "/tapes/a.mov", "0.9", "1.235", "2.0", "visual", 'café, "so"\nit is', "0.8", "0.7"],
        ["dogs", "1", "/tapes/a.mov", "0.9", "7.0", "9.5", "visual", 'café, "so"\nit is', "0.8", "0.7"],
        ["dogs", "2", "/tapes/b.mov", "0.9", "", "", "", "", "", ""],
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-word", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1"])
def test_a_formula_stays_text(described, formula):
    (row,) = rows_of(text_of(export_results("csv", formula, [result(described("a.mov"), (0, 1), text=formula)])))
    assert row["query"] == row["text"] == f"'{formula}"


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@ \t\r\n\",;aé", max_size=6))
def test_guarding_a_cell_loses_nothing(cell):
    (row,) = rows_of(write_csv(["cell", "number"], [[cell, -1]]))
    assert not row["cell"].lstrip().startswith(tuple("=+-@"))
    assert (unguard(row["cell"]), row["number"]) == (cell, "-1")


def test_json_has_the_command_lines_shape(described):
    video = described("a.mov")
    evidence = {"start": 1, "end": 2, "type": "visual", "text": "=犬", "importance": 0.8, "confidence": 0.7}
    hit = {"id": video.pk, "video": "/tapes/a.mov", "score": 0.9, "summary": "The picture matches."}
    assert json.loads(text_of(export_results("json", "dogs", [result(video, (1, 2), text="=犬")]))) == {
        "query": "dogs",
        "results": [{**hit, "evidence": [evidence]}],
    }


@pytest.mark.parametrize(
    ("title", "name"), [('../a "b"\r\nX: y', "a-b-x-y.csv"), ("???", "recount.csv"), ("犬" * 99, f"{'犬' * 50}.csv")]
)
def test_any_title_makes_a_safe_file_name(title, name):
    export = export_results("csv", title, [])
    export.file.close()
    assert export.filename == name


def test_a_search_is_exported_as_far_as_it_asks(library):
    for analysis in Footage().library(3):
        stock(analysis)
    rows = rows_of(text_of(export_search("csv", Request("a cat", everything=True, limit=2))))
    assert {(row["query"], row["rank"]) for row in rows} == {("a cat", "1"), ("a cat", "2")}


@pytest.mark.parametrize(
    ("key", "limit", "cause"),
    [("reel", 21, "holds 20 results"), ("csv", 1001, "holds 1000 results"), ("srt", 1, "Choose one of: csv, json")],
)
def test_too_much_or_an_unknown_format_is_refused_before_the_library_is_read(key, limit, cause):
    with pytest.raises(RecountError, match=cause):
        export_search(key, Request("a cat", limit=limit))


def test_a_folder_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(Unavailable, match=r"Cannot write the export in .*gone: No such file"):
        export_results("csv", "dogs", [])
