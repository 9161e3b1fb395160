"""The database's work, counted in SQLite's own steps, grows no faster than the job."""

from pathlib import Path

import pytest
from django.db import connection

from medsite.actions.finding import VideoFinder
from medsite.actions.labels import read_labels
from medsite.actions.library import offline_videos
from medsite.models import Video, VideoFile


def fill(count):
    numbers = range(Video.objects.count(), count)
    videos = Video.objects.bulk_create(Video(fingerprint=n, name=f"{n}.mp4", duration=9, revision=n) for n in numbers)
    VideoFile.objects.bulk_create(
        VideoFile(path=Path("/tapes", v.name), name=v.name, video=v, size=1, modified_ns=0, state="indexed")
        for v in videos
    )


def steps(action):
    taken = []
    connection.connection.set_progress_handler(lambda: taken.append(1), 1)
    try:
        action()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(taken)


@pytest.mark.parametrize(
    ("action", "growth"),
    [
        (lambda: list(offline_videos()), 10),
        (lambda: VideoFinder(["7.mp4"]).find("7.mp4"), 1),
        (lambda: read_labels("event,video,label\nparty,/tapes/7.mp4,positive", "labels.csv"), 1),
    ],
    ids=["listing offline videos", "finding one video", "reading one label"],
)
def test_a_library_ten_times_the_size(library, action, growth):
    fill(50)
    small = steps(action)
    fill(500)
    assert steps(action) <= 1.2 * growth * small
