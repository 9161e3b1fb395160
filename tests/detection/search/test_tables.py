import subprocess
import sys
import time

import numpy as np
import pytest

from detection.search.tables import Head, Tables

TYPES = {"numbers": np.dtype("i8"), "pairs": np.dtype(("f2", 2))}


def append(tables, *numbers):
    tables.append(tables.head(), {"numbers": np.array(numbers), "pairs": np.array([[n, -n] for n in numbers])})


def contents(tables):
    return {name: rows.tolist() for name, rows in tables.read(tables.head()).items()}


@pytest.fixture
def tables(tmp_path):
    tables = Tables(tmp_path, "stamp", TYPES)
    append(tables, 1, 2)
    return tables


def test_what_a_crash_left_behind_is_never_read(tables):
    with (tables.folder / tables.head().generation / "numbers").open("ab") as file:
        file.write(b"half a row, and more")
    assert contents(tables)["numbers"] == [1, 2]
    append(tables, 3)
    assert contents(tables) == {"numbers": [1, 2, 3], "pairs": [[1, -1], [2, -2], [3, -3]]}


def test_a_reader_keeps_its_rows_while_others_append_and_clear(tables):
    held = tables.read(tables.head())
    append(tables, 3)
    tables.clear()
    append(tables, 9)
    assert (held["numbers"].tolist(), contents(tables)["numbers"]) == ([1, 2], [9])
    assert len(list(tables.folder.glob("*/numbers"))) == 1


@pytest.mark.parametrize(("file", "data"), [("head.json", b""), ("head.json", b"[1]"), ("*/pairs", b"x")])
def test_damaged_tables_are_empty_and_start_again(tables, file, data):
    next(tables.folder.glob(file)).write_bytes(data)
    assert tables.head() == Head()
    append(tables, 5)
    assert contents(tables)["numbers"] == [5]


def test_another_stamp_reads_nothing(tables):
    assert contents(Tables(tables.folder, "other", TYPES)) == {"numbers": [], "pairs": []}


WRITER = """
import sys
from pathlib import Path
import numpy as np
from detection.search.tables import Tables
tables = Tables(Path(sys.argv[1]), "stamp", {"numbers": np.dtype("i8"), "pairs": np.dtype(("f2", 2))})
print(flush=True)
while True:
    with tables.lock():
        head = tables.head()
        tables.append(head, {"numbers": head.lengths["numbers"] + np.arange(1, 1001), "pairs": np.ones((1000, 2))})
"""


def test_writers_killed_at_any_moment_lose_and_double_nothing(tables):
    for delay in (0.05, 0.13):
        command = [sys.executable, "-c", WRITER, tables.folder]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE) as one,
            subprocess.Popen(command, stdout=subprocess.PIPE) as other,
        ):
            try:
                before = tables.head()
                one.stdout.readline(), other.stdout.readline()
                while tables.head() == before and one.poll() is None:
                    time.sleep(delay)
            finally:
                one.kill(), other.kill()
        assert (one.returncode, other.returncode) == (-9, -9)
        with tables.lock():
            rows = tables.read(tables.head())
        np.testing.assert_array_equal(rows["numbers"], np.arange(len(rows["pairs"])) + 1)
