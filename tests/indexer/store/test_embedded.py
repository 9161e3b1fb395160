import sqlite3
from contextlib import closing

import pytest

from indexer.errors import RecountError, Unavailable
from indexer.store import embedded, open_store
from tests.indexer.store.samples import assert_same, saying, whole


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "store.sqlite3")) as database, database:
        database.execute(statement)


def test_a_newer_store_is_refused_and_left_as_it_is(tmp_path):
    open_store(tmp_path, "").put([saying("a", "hello")])
    execute(tmp_path, "PRAGMA user_version = 2")
    before = (tmp_path / "store.sqlite3").read_bytes()
    with pytest.raises(RecountError, match=r"store\.sqlite3 was written by a newer Recount"):
        open_store(tmp_path, "")
    assert (tmp_path / "store.sqlite3").read_bytes() == before


def test_a_damaged_part_spoils_only_its_own_channel_and_is_mended_by_indexing_again(tmp_path, caplog):
    store, analysis = open_store(tmp_path, ""), whole("a")
    store.put([analysis, saying("b", "hello")])
    execute(tmp_path, "UPDATE parts SET data = x'00' WHERE name = 'motion'")
    assert store.get(["a"], ["speech"])["a"].speech == analysis.speech
    assert list(store.get(["a", "b"])) == ["b"]
    assert "motion is damaged" in caplog.text
    store.put([analysis])
    assert_same(store.get(["a"])["a"], analysis)


def test_a_file_that_is_no_store_and_a_missing_folder_are_named(tmp_path):
    (tmp_path / "store.sqlite3").write_text("not a database, but long enough to have a header")
    with pytest.raises(RecountError, match=r"store\.sqlite3 is damaged"):
        open_store(tmp_path, "")
    with pytest.raises(Unavailable, match=r"Cannot use the store .*unplugged"):
        open_store(tmp_path / "unplugged", "")


def test_listing_goes_past_one_page(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "FINGERPRINTS_A_PAGE", 2)
    store = open_store(tmp_path, "")
    store.put(saying(name, "") for name in "edcba")
    assert list(store.fingerprints()) == list("abcde")
