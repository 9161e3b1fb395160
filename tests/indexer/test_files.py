import os
import time

import pytest

from indexer import files
from indexer.errors import Unavailable


def touch(folder, *names, content=b"\0"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def found(folder):
    return [str(path.relative_to(folder)) for path in files.find_videos(folder)]


def test_only_videos_and_sound_files_are_found(tmp_path):
    touch(tmp_path, "b.MOV", "a.mp4", "trip/talk.mp3", "trip/tape.ts", "folder.mp4/c.mkv")
    touch(tmp_path, "._a.mp4", "notes.txt", "a.jpg", "a.mp4.part", ".Trash/d.mp4", "@eaDir/e.mp4", "$RECYCLE.BIN/f.avi")
    touch(tmp_path, "app.ts", "go.mod", content=b"const answer = 42")
    os.mkfifo(tmp_path / "pipe.mp4")
    (tmp_path / "broken.mp4").symlink_to("nowhere")
    (tmp_path / "itself.mp4").symlink_to("itself.mp4")
    assert found(tmp_path) == ["a.mp4", "b.MOV", "folder.mp4/c.mkv", "trip/talk.mp3", "trip/tape.ts"]


def test_links_are_followed_and_no_folder_is_entered_twice(tmp_path):
    touch(tmp_path, "videos/trip/a.mp4", "drive/b.mp4")
    (tmp_path / "videos/trip/loop").symlink_to(tmp_path / "videos")
    (tmp_path / "videos/alias").symlink_to("trip")
    (tmp_path / "videos/elsewhere").symlink_to(tmp_path / "drive")
    assert found(tmp_path / "videos") == ["trip/a.mp4", "elsewhere/b.mp4"]


def test_a_fingerprint_follows_the_content_and_not_the_name(tmp_path):
    touch(tmp_path, "a.mp4", "copy.mov", content=b"one")
    touch(tmp_path, "b.mp4", content=b"two")
    a, copy, b = (files.fingerprint(tmp_path / name) for name in ("a.mp4", "copy.mov", "b.mp4"))
    assert a == copy == "7692c3ad3540bb803c020b3aee66cd88" != b


@pytest.mark.parametrize("offset", [0, 35 << 20, (70 << 20) - 1, 70 << 20])
def test_a_large_file_has_a_new_fingerprint_after_an_edit(tmp_path, offset):
    with (path := tmp_path / "large.mp4").open("wb", buffering=0) as file:
        file.truncate(70 << 20)
        before = files.fingerprint(path)
        os.pwrite(file.fileno(), b"x", offset)
    assert files.fingerprint(path) != before


@pytest.mark.parametrize("read", [files.fingerprint, files.stamp, files.wait_until_settled])
def test_a_missing_file_may_come_back(tmp_path, read):
    with pytest.raises(Unavailable, match=r"gone\.mp4: no such file"):
        read(tmp_path / "gone.mp4")


def test_a_growing_file_is_waited_for(tmp_path, monkeypatch):
    touch(tmp_path, "copying.mp4")
    path, parts = tmp_path / "copying.mp4", [b"a", b"b", b"c"]

    def copy_more(seconds):
        with path.open("ab") as file:
            file.write(parts.pop() if parts else b"")

    monkeypatch.setattr(files.time, "sleep", copy_more)
    files.wait_until_settled(path)
    assert path.stat().st_size == 4


@pytest.mark.parametrize("age", [60, -86_400])
def test_a_file_that_was_not_just_written_is_not_waited_for(tmp_path, monkeypatch, age):
    touch(tmp_path, "a.mp4")
    os.utime(tmp_path / "a.mp4", (time.time() - age,) * 2)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: pytest.fail("it waited"))
    files.wait_until_settled(tmp_path / "a.mp4")
