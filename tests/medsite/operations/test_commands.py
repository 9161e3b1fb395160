import re
import shutil
import sqlite3

import pytest

from tests.command_line import CommandLine
from tests.medsite.operations.collection import VIDEOS, answers, copy_library
from tests.servers import free_port


def test_each_channel_finds_its_video_and_says_when(reference):
    found = answers(reference)
    sailing = {f"sailing{n}.mp4" for n in range(4)}
    for query in ("a sailboat", "sailing"):
        assert {name for name, _, _ in found[query][:4]} == sailing
        for _, _, evidence in found[query][:4]:
            best = max(evidence, key=lambda each: each["importance"])
            assert (best["type"], best["start"] >= 1.9) == ("visual", True)
    assert found["a house then a sailboat"][0][0] == "sailing0.mp4"
    for query, video, kind in [
        ("snow in the mountains", "forecast.mp4", "speech"),
        ('"garage sale"', "notice.mp4", "text"),
    ]:
        assert kind in [each["type"] for name, _, evidence in found[query][:2] if name == video for each in evidence]
    assert {len(ranking) for ranking in found.values()} == {VIDEOS}


def test_show_lists_shots_speech_and_screen_text(reference, collection):
    cut, spoken, written = reference.json("show", collection / "other0.mp4", "forecast.mp4", "NOTICE.mp4")
    assert cut["shots"] == [{"start": 0, "end": 2}, {"start": 2, "end": 4}]
    assert "weather" in [word["text"] for word in spoken["speech"]]
    assert [phrase["text"] for phrase in written["text"]] == ["Garage sale on Sunday"]


def test_doing_it_again_changes_nothing(reference, collection):
    assert reference("index", collection).output == f"0 indexed, 0 failed; the library holds {VIDEOS}.\n"
    assert reference("import_labels", collection / "labels.csv").output == "7 labels read, 0 of them new or changed.\n"


def test_help_shows_recounts_own_commands_first(recount):
    assert re.findall(r"^  (\w+)", recount("--help").output, re.MULTILINE)[:3] == ["serve", "index", "search"]


def test_a_bad_file_is_named_and_the_rest_go_on(recount, collection, tmp_path):
    (tmp_path / "videos").mkdir()
    shutil.copy2(collection / "other0.mp4", tmp_path / "videos")
    (tmp_path / "videos/broken.mp4").write_bytes((collection / "other1.mp4").read_bytes()[:2000])
    done = recount("index", tmp_path / "videos", "--skip", "speech,text", status=1)
    assert re.fullmatch(r"Cannot read .*/broken\.mp4: .*\n", done.log)
    assert done.output == "1 indexed, 1 failed; the library holds 1.\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("index /no/such/folder", "There is no folder or file at /no/such/folder"),
        ("search --event parade", 'There is no event "parade"'),
        ("show missing.mp4", "missing.mp4 is not in the library"),
        ("import_labels missing.csv", "Cannot read missing.csv"),
    ],
)
def test_a_mistake_gets_one_line(reference, command, cause):
    (line,) = reference(*command.split(), status=1).log.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("setting", "url"), [("ELASTICSEARCH_URL", "http://{}"), ("DATABASE_URL", "postgres://{}/recount")]
)
def test_an_unreachable_server_gets_one_line(tmp_path, setting, url):
    port = free_port()
    with CommandLine(tmp_path, **{setting: url.format(f"ann:hunter2@127.0.0.1:{port}")}) as recount:
        (line,) = recount("search", "a sailboat", status=1).log.splitlines()
    assert (str(port) in line, "hunter2" in line) == (True, False)


def test_doctor_says_what_is_wrong_and_how_to_fix_it(tmp_path):
    with CommandLine(tmp_path, REDIS_URL=f"redis://127.0.0.1:{free_port()}") as recount:
        lines = recount("doctor", status=1).output.splitlines()
    (fault,) = [line for line in lines if not line.startswith("ok")]
    assert "Check RECOUNT_REDIS_URL" in fault
    assert {"ffmpeg", "models", "disk", "database", "store"} <= {line.split()[1] for line in lines}


def test_a_library_from_a_newer_version_is_refused_and_left_alone(reference, recount, collection):
    copy_library(reference, recount)
    database = sqlite3.connect(recount.data / "library.sqlite3")
    with database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('medsite', '9999_next', '2099-01-01')"
        )
    before = list(database.iterdump())
    assert "newer version of Recount" in recount("index", collection, status=1).log
    assert list(database.iterdump()) == before
