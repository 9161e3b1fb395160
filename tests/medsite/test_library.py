"""Files as they come and go. Each test indexes real ones, in this process."""

import os
import shutil
import threading
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from indexer.errors import RecountError
from medsite.actions import events, indexing
from medsite.actions import library as actions
from medsite.actions.search import Request, search
from medsite.analyses import load, store
from medsite.jobs.runner import run_now
from medsite.models import Job, Note, Video, VideoFile
from tests.media import Scene, encode, tone, write_video

SKIP = ("speech", "text")
State = VideoFile.State


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    write_video(folder / "boat.mp4", "sailboat", sound=tone(2))
    write_video(folder / "house.mp4", "house")
    return folder


@pytest.fixture
def folder(library, originals, tmp_path):
    folder = shutil.copytree(originals, tmp_path / "videos")
    index(folder)
    return folder


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files that are decoded from now on."""
    names, analyse = [], indexing.analyse
    monkeypatch.setattr(indexing, "analyse", lambda path, *a, **k: names.append(path.name) or analyse(path, *a, **k))
    return names


def index(path, skip=SKIP):
    return list(run_now(Job.Kind.INDEX, [file.pk for file in actions.add_paths([path], skip)]))


def watch():
    actions.watch_folders()
    return list(run_now(Job.Kind.INDEX, list(actions.open_index_jobs().values_list("target", flat=True))))


def states():
    return dict(VideoFile.objects.values_list("name", "state"))


def test_a_moved_file_keeps_its_labels_and_is_not_analysed_again(folder, analysed):
    label = events.label(events.add_event("sailing"), Video.objects.get(name="boat.mp4"), "positive")
    (folder / "2019").mkdir()
    (folder / "boat.mp4").rename(folder / "2019/regatta.mov")
    watch()
    assert [file.path for file in label.video.files.all()] == [folder / "2019/regatta.mov"]
    assert (analysed, Video.objects.count()) == ([], 2)


def test_copies_are_one_hit(folder, analysed):
    shutil.copy2(folder / "boat.mp4", folder / "boat copy.mp4")
    watch()
    assert len(search(Request("a sailboat", everything=True)).hits) == 2
    assert (analysed, VideoFile.objects.count()) == ([], 3)


def test_an_unplugged_drive_goes_offline_until_it_is_back_or_forgotten(folder, analysed):
    away = folder.rename(folder.with_name("away"))
    watch()
    assert set(states().values()) == {State.OFFLINE}
    assert search(Request("a sailboat")).hits[0].video.name == "boat.mp4"
    away.rename(folder)
    (folder / "house.mp4").unlink()
    watch()
    assert (states(), analysed) == ({"boat.mp4": State.INDEXED, "house.mp4": State.OFFLINE}, [])
    assert actions.forget(actions.offline_videos()) == 1
    assert (states(), store().count()) == ({"boat.mp4": State.INDEXED}, 1)


def test_a_corrupt_file_is_tried_again_only_when_it_changes_or_on_request(folder, analysed):
    bad = write_video(folder / "bad.mp4", "moon")
    whole = bad.read_bytes()
    os.truncate(bad, 900)
    os.utime(bad, (0, 0))
    (job,) = watch()
    assert (job.state, watch()) == (Job.State.FAILED, [])
    assert "bad.mp4" in VideoFile.objects.get(state=State.FAILED).error
    actions.retry(VideoFile.objects.get(state=State.FAILED))
    assert len(watch()) == 1
    bad.write_bytes(whole)
    os.utime(bad, (0, 0))
    watch()
    assert (states()["bad.mp4"], analysed) == (State.INDEXED, ["bad.mp4"] * 3)


def test_a_file_that_is_still_being_copied_is_indexed_whole(library, tmp_path):
    whole = write_video(tmp_path / "whole.ts", Scene("car", 6, moving=True)).read_bytes()
    growing, step = tmp_path / "growing.ts", len(whole) // 12 + 1
    growing.write_bytes(whole[:step])

    def copy():
        for start in range(step, len(whole), step):
            time.sleep(0.1)
            with growing.open("ab") as file:
                file.write(whole[start : start + step])

    threading.Thread(target=copy).start()
    index(growing)
    assert Video.objects.get().duration == pytest.approx(6, abs=0.2)


def test_a_skipped_channel_is_added_later_and_notes_stay(library, originals):
    index(originals / "boat.mp4", (*SKIP, "sound"))
    note = Note.objects.create(video=Video.objects.get(), text="the old harbour")
    assert not len(load([note.video])[note.video.pk].sound.times)
    index(originals / "boat.mp4")
    analysis = load([note.video])[note.video.pk]
    assert (len(analysis.sound.times) > 0, len(analysis.picture.times) > 0, Note.objects.get()) == (True, True, note)


def test_an_overwritten_file_replaces_its_video_unless_that_was_labelled(folder):
    events.label(events.add_event("sailing"), Video.objects.get(name="boat.mp4"), "positive")
    write_video(folder / "boat.mp4", "moon")
    write_video(folder / "house.mp4", "flower")
    watch()
    assert (Video.objects.count(), Video.objects.get(files=None).labels.count(), store().count()) == (3, 1, 3)


def test_a_name_that_is_not_utf8_is_indexed_once(folder):
    encode(folder / os.fsdecode(b"caf\xe9.mp4"), "-f", "lavfi", "-i", "testsrc=duration=1")
    assert (len(watch()), len(watch())) == (1, 0)
    assert Video.objects.latest("pk").file.path.exists()


def test_an_upload_stays_in_the_librarys_storage(library, originals, settings):
    file = actions.upload(SimpleUploadedFile("../../boat.mp4", (originals / "boat.mp4").read_bytes()))
    assert file.path == settings.MEDIA_ROOT / "uploads/boat.mp4"
    with pytest.raises(RecountError, match=r"page\.html is not named like a video"):
        actions.upload(SimpleUploadedFile("page.html", b"<p>"))
