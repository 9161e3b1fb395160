"""Libraries that released versions wrote. Every later version must open each of them, whole.

When a stored format changes, add one with `python -m tests.medsite.operations.test_formats NUMBER`. Never replace one.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.command_line import CommandLine
from tests.media import Scene, write_video
from tests.medsite.operations.collection import count
from tests.voices import WEATHER, track

FORMATS = Path(__file__).parent / "formats"
RELEASED = [1]
PEOPLES_WORK = """
from medsite.actions import curation, notes
from medsite.models import *
event, video, user = Event.objects.get(), Video.objects.get(name="boat.mp4"), User.objects.create_user("editor", role=2)
notes.add_note(video, user, 1, "the old harbour")
notes.correct_transcript(video, 7, 8, "ahoy")
curation.map_concept(event, "sailing boat", "dinghy")
Verdict.objects.create(event=event, video=video, type="visual", start=0, end=2, right=True)
Judgement.objects.create(event=event, video=video, judge=user, shows_event=True, seconds=3)
"""


@pytest.mark.parametrize("number", RELEASED)
@pytest.mark.parametrize("way", ["in place", "restored"])
def test_a_released_library_opens_whole(number, way, recount, tmp_path):
    """A backup is laid out as a library is, so one archive stands for both."""
    shutil.unpack_archive(FORMATS / f"{number}.tar.xz", recount.data if way == "in place" else tmp_path / "backup")
    if way == "restored":
        recount("restore", tmp_path / "backup")

    (shown,) = recount.json("show", "boat.mp4")
    assert [shot["end"] for shot in shown["shots"]] == [2, 8]
    assert {"weather", "ahoy"} <= {word["text"] for word in shown["speech"]}
    assert [phrase["text"] for phrase in shown["text"]] == ["Harbour regatta"]
    assert recount("export_labels").output.count("sailing,") == 5
    assert [count(recount, rows) for rows in ("user", "note", "verdict", "judgement", "conceptrule")] == [1] * 5

    # Evidence comes from the stored detector, and a new video has it score again.
    recount("index", write_video(tmp_path / "new.mp4", "moon", "sailboat", seed=9), "--skip", "speech,text")
    results = recount.json("search", "--event", "sailing", "--all")[0]["results"]
    assert {Path(result["video"]).name for result in results[:3]} == {"boat.mp4", "yacht.mp4", "new.mp4"}
    assert "dinghy" in json.dumps(results[0]["evidence"])
    assert count(recount, "detectorversion") == 1


def write_fixture(number):
    with tempfile.TemporaryDirectory() as scratch, CommandLine(Path(scratch, "library")) as recount:
        videos, backup, labels = Path(scratch, "videos"), Path(scratch, "backup"), Path(scratch, "labels.csv")
        sailing = Scene("sailboat", 6, "Harbour regatta", moving=True)
        write_video(videos / "boat.mp4", "house", sailing, sound=track({2: WEATHER}, 8))
        write_video(videos / "yacht.mp4", "sailboat", "flower", seed=1)
        for name in ("car", "moon", "house"):
            write_video(videos / f"{name}.mp4", Scene(name, 8, moving=True), "flower", sound=track({1: name}, 10))
        rows = [f"sailing,{file.name},{file.stem in ('boat', 'yacht')}" for file in sorted(videos.iterdir())]
        labels.write_text("\n".join(["event,video,label", *rows]))
        for command in (["index", videos], ["import_labels", labels], ["train"], ["shell", "-c", PEOPLES_WORK]):
            recount(*command)
        recount("backup", backup)
        shutil.make_archive(str(FORMATS / number), "xztar", backup)


if __name__ == "__main__":
    write_fixture(sys.argv[1])
