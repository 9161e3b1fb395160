import subprocess
import sys

import psutil
import pytest

from indexer import ffmpeg, probe


@pytest.mark.parametrize(
    ("about", "capable"),
    [
        ("configuration: --enable-libx264\nlibavformat    59. 27.100", True),
        ("configuration: --enable-libx264\nlibavformat    62.  3.100", True),
        ("configuration: --enable-libx264\nlibavformat    58. 76.100", False),
        ("configuration: --enable-libopenh264\nlibavformat    61.  7.100", False),
        ("", False),
    ],
)
def test_an_old_or_limited_ffmpeg_is_passed_over(tmp_path, about, capable):
    (program := tmp_path / "ffmpeg").write_text(f"#!/bin/sh\necho '{about}'\n")
    program.chmod(0o755)
    assert ffmpeg.is_capable(str(program)) == capable


def test_a_program_does_not_outlive_a_caller_that_is_killed():
    script = "from indexer import ffmpeg; child = ffmpeg.start(['sh', '-c', 'echo; exec sleep 200']); child.wait()"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        caller.stdout.readline()
        assert len(psutil.Process(caller.pid).children()) == 1
        caller.kill()
        caller.communicate(timeout=100)  # the pipe stays open for as long as the child lives


@pytest.mark.parametrize(
    ("nominal", "average", "rate"),
    [
        ("30000/1001", "2997/100", "30000/1001"),
        ("50/1", "25/1", "25/1"),
        ("60/1", "1000/1", "60/1"),
        ("90000/1", "0/0", ""),
    ],
)
def test_the_frame_rate_counts_neither_fields_nor_ticks(nominal, average, rate):
    assert probe.frame_rate({"r_frame_rate": nominal, "avg_frame_rate": average}) == rate


@pytest.mark.parametrize(
    ("tags", "date"),
    [
        ({"creation_time": "2020-01-01T23:30:00Z", probe.DATE_TAGS[0]: "2020-01-02T08:30:00+0900"}, "2020-01-02"),
        ({"creation_time": "1904-01-01T00:00:00.000000Z"}, ""),
        ({"creation_time": "yesterday", "date": "2011-06-30"}, "2011-06-30"),
    ],
)
def test_the_date_is_the_local_one_of_a_clock_that_was_set(tags, date):
    assert probe.date_shot(tags)[:10] == date
