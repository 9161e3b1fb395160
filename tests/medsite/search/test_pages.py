from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from indexer.errors import RecountError
from medsite.actions.search import Request, search
from medsite.models import Folder
from tests.analyses import unit
from tests.medsite.search.conftest import found


@pytest.mark.parametrize("text", ["a dog", ""])
def test_filters_and_sorting(add, footage, settings, text):
    add("home/2020/short.mp4", footage.video("a dog", seconds=5), day=2)
    add("home/long.mp4", footage.video("a dog", seconds=50), day=3)
    add("homework/undated.mp4", footage.video("a dog", seconds=20), day=None)
    home = Folder.objects.create(path=Path("/videos/home"))

    assert found(text, sort="newest") == ["long.mp4", "short.mp4", "undated.mp4"]
    assert found(text, sort="oldest") == ["short.mp4", "long.mp4", "undated.mp4"]
    assert found(text, sort="oldest", folder=home.pk) == ["short.mp4", "long.mp4"]
    assert found(text, folder=home.pk + 1) == []
    assert found(text, lengths=(10, 20)) == ["undated.mp4"]
    assert found(text, dates=(date(2020, 5, 3), date.max)) == ["long.mp4"]
    assert found(text, dates=(None, date(2020, 5, 2))) == ["short.mp4"]
    settings.TIME_ZONE = "Asia/Tokyo"  # where those evenings are the next mornings
    assert found(text, dates=(date.min, date(2020, 5, 3))) == ["short.mp4"]


def test_pages_join_up_and_everything_lists_each_video_once_with_evidence(add, footage):
    for n in range(7):
        add(f"{n}.mp4", footage.video("a dog" if n < 5 else "a train", seconds=4 + n))
    add("sound.mp3", footage.video(speech="hello"))

    pages = [search(Request("a dog", offset=offset, limit=2)) for offset in (0, 2, 4)]
    everything = search(Request("a dog", everything=True)).hits

    assert [page.more for page in pages] == [True, True, False]
    assert [hit.video for page in pages for hit in page.hits] == [hit.video for hit in everything[:5]]
    assert len({hit.video for hit in everything}) == len(everything) == 8
    assert all(hit.recounting.best for hit in everything[:7])
    assert [hit.score for hit in everything] == sorted((hit.score for hit in everything), reverse=True)


def encoded_again(analysis, name, order=slice(None), **changes):
    noise = 0.15 * unit(np.random.default_rng(list(name.encode())).normal(size=analysis.picture.vectors.shape))
    picture = replace(analysis.picture, vectors=unit(analysis.picture.vectors[order] + noise))
    return replace(analysis, fingerprint=name, picture=picture, **changes)


def test_copies_are_folded_and_distinct_videos_never(add, footage):
    original = footage.video("a dog", "a kitchen", "a train", "a forest", speech="good morning all")
    for name, changes in {
        "one": {},
        "copy": {},
        "dubbed": {"speech": footage.video(speech="guten Morgen alle").speech},
        "longer": {"media": replace(original.media, duration=17)},
        "recut": {"order": slice(None, None, -1)},
    }.items():
        add(name, encoded_again(original, name, **changes))
    add("retake", footage.video("a dog", "a kitchen", "a train", "a forest", speech="good morning all"))

    groups = [sorted(video.name for video in [hit.video, *hit.duplicates]) for hit in search(Request("a dog")).hits]

    assert sorted(groups) == [["copy", "one"], ["dubbed"], ["longer"], ["recut"], ["retake"]]
    assert len(found("a dog", everything=True)) == len(found()) == 6
    add("other", footage.video("an office"))
    assert found("a dog", weaker=True, offset=search(Request("a dog")).count) == ["other"]


def test_a_fixed_camera_s_recordings_are_not_copies(add, footage):
    scene = footage.video("a dog")
    for day in (1, 2):
        add(f"{day}.mp4", encoded_again(scene, str(day)), day=day)
    assert len(found("a dog")) == 2
    add("copy.mp4", encoded_again(scene, "copy"), day=2)
    assert len(found("a dog")) == 2
    for day in (3, 4):
        add(f"{day}.mp4", encoded_again(scene, str(day), speech=footage.video(speech="sit down").speech), day=day)
    assert len(found("a dog")) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [({"kinds": ("smell",)}, "smell is not a kind"), ({"sort": "size"}, "size is not"), ({"offset": -1}, "range")],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(RecountError, match=message):
        Request("a dog", **options)
