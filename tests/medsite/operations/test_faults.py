"""Each fault is caused for real. Afterwards the library must answer as one that met none."""

import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.command_line import ROOT, CommandLine, eventually
from tests.media import encode
from tests.medsite.operations.collection import VIDEOS, answers, copy_library, count, teach
from tests.namespace import namespace

RUNNING = "job WHERE state = 'running'"


def kill_at_random(process, begun, chance):
    eventually(begun)
    time.sleep(chance.uniform(0, 0.3))
    process.kill()
    process.wait()


def test_killed_indexers_and_workers_leave_their_work_to_the_next(recount, collection, expected):
    chance = random.Random(0)
    for command in (["index", collection], ["worker"]):
        done = count(recount, "video")
        kill_at_random(recount.start(*command), lambda done=done: count(recount, "video") > done, chance)
    assert count(recount, RUNNING)
    assert len(recount.json("search", "a sailboat", "--all")[0]["results"]) == count(recount, "video") < VIDEOS

    worker = recount.start("worker")
    eventually(lambda: count(recount, "job WHERE state = 'done'") == VIDEOS)
    recount("import_labels", collection / "labels.csv")
    worker.terminate()
    worker.wait()

    kill_at_random(recount.start("train"), lambda: count(recount, RUNNING), chance)
    assert count(recount, "detectorversion") == count(recount, "score") == 0
    recount.start("worker")
    eventually(lambda: count(recount, "score") == VIDEOS)
    assert answers(recount) == expected


def test_two_indexers_share_one_library(recount, collection, expected):
    indexers = [recount.start("index", collection) for _ in range(2)]
    assert [(indexer.wait(), indexer.log) for indexer in indexers] == [(0, "")] * 2
    assert count(recount, "job WHERE attempts = 1") == count(recount, "videofile") == VIDEOS
    teach(recount, collection)
    assert answers(recount) == expected


def test_a_full_disk_is_reported_and_costs_nothing(reference, collection, expected, tmp_path):
    disk, later = tmp_path / "disk", tmp_path / "later"
    disk.mkdir()
    encode(later / "new.mp4", "-f", "lavfi", "-i", "testsrc=duration=3")
    with (
        namespace("mount") as inside,
        CommandLine(disk / "library", [*inside, sys.executable, ROOT / "manage.py"]) as recount,
    ):

        def shell(line):
            subprocess.run([*inside, "sh", "-c", line], check=True)

        shell(f"mount -t tmpfs -o size=64m tmpfs {disk} && cp -r {reference.data} {recount.data}")
        for spare_kilobytes, command in [(0, ["train"]), (80, ["index", later]), (100, ["train"])]:
            shell(f"cat /dev/zero >> {disk}/ballast 2> /dev/null; truncate --size=-{spare_kilobytes}K {disk}/ballast")
            (line,) = recount(*command, status=1).log.splitlines()
            assert "disk" in line or "space" in line
        shell(f"rm {disk}/ballast")
        recount.data = tmp_path / "library"  # where the queries are written, which is outside the namespace
        assert answers(recount) == expected
        assert f"0 failed; the library holds {VIDEOS + 1}" in recount("index", later).output


@pytest.mark.parametrize("command", ["index", "serve --port 0"])
def test_ctrl_c_stops_everything_and_hands_the_job_back(reference, recount, tmp_path, command):
    copy_library(reference, recount)
    short = encode(tmp_path / "short.mp4", "-f", "lavfi", "-i", "testsrc2=duration=2:rate=25", "-preset", "ultrafast")
    encode(tmp_path / "long/hour.mp4", "-stream_loop", 300, "-i", short, "-c", "copy")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    process = recount.start(*command.split(), tmp_path / "long")
    eventually(lambda: count(recount, f"{RUNNING} AND progress > 0"))
    children = process.descendants()
    process.send_signal(signal.SIGINT)
    process.wait(timeout=30)
    assert "Traceback" not in process.log
    assert not psutil.wait_procs(children, timeout=10)[1]
    assert (count(recount, "job WHERE state = 'waiting' AND attempts = 0"), count(recount, "video")) == (1, VIDEOS)
