import gc
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from django.db import connection

from medsite import analyses, snapshot
from medsite.actions.search import Request, search
from medsite.models import Video


@pytest.fixture
def reads(library, monkeypatch):
    """The fingerprints that are read from the store."""
    store, asked = analyses.store(), []
    get = store.get
    monkeypatch.setattr(store, "get", lambda wanted, *rest: asked.extend(wanted) or get(wanted, *rest))
    return asked


def assert_whole(index):
    stored = analyses.load(Video.objects.order_by("pk"))
    assert index.ids.tolist() == list(stored)
    for place, analysis in enumerate(stored.values()):
        np.testing.assert_allclose(index.vectors(index.rows(place)), analysis.picture.vectors, atol=2e-5)


def test_only_what_changed_is_read(add, footage, reads):
    kept, changed, forgotten = (add(f"{n}.mp4", footage.video(n, n + 1)) for n in range(3))
    assert snapshot.current() is snapshot.current()
    reads.clear()

    forgotten.delete()
    new = add("new.mp3", footage.video())
    add("1.mp4", replace(footage.video(7, 8, 9), fingerprint=changed.fingerprint))
    index = snapshot.current()

    assert sorted(reads) == sorted([new.fingerprint, changed.fingerprint])
    assert index.ids.tolist() == [kept.pk, changed.pk, new.pk]
    assert_whole(index)


def test_videos_that_keep_arriving_cause_no_comparison_of_the_whole_library(add, footage, monkeypatch):
    add("a.mp4", footage.video(1))
    append, late = snapshot._append, [footage.video(2)]
    monkeypatch.setattr(snapshot, "_append", lambda *given: (late and add("b.mp4", late.pop()), append(*given)))
    assert [len(snapshot.current().ids) for _ in range(2)] == [1, 2]


def test_changes_leave_no_old_index_in_memory(add, footage):
    add("a.mp4", footage.video(1))
    old = weakref.ref(snapshot.current())
    search(Request("a dog"))
    add("b.mp4", footage.video(2))
    search(Request("a dog"))
    gc.collect()
    assert old() is None


def test_it_follows_a_database_that_went_back(add, footage):
    video = add("a.mp4", footage.video(1))
    add("a.mp4", replace(footage.video(2), fingerprint=video.fingerprint))
    snapshot.current()
    analyses.store().put([replace(footage.video(3, 4), fingerprint=video.fingerprint)])
    video.save()
    assert_whole(snapshot.current())


def test_dead_frames_do_not_pile_up(add, footage, monkeypatch):
    monkeypatch.setattr(snapshot, "SPARE_FRAMES", 0)
    for _ in range(8):
        add("a.mp4", replace(footage.video(1), fingerprint="same"))
        assert len(snapshot.current().tables["times"]) <= 3
    assert_whole(snapshot.current())


def test_threads_rebuild_a_deleted_cache_once(add, footage, settings, reads):
    for n in range(5):
        add(f"{n}.mp4", footage.video(n))
    snapshot.current()
    shutil.rmtree(settings.CACHE)
    reads.clear()

    def current(_):
        try:
            return snapshot.current()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        indices = list(threads.map(current, range(4)))
    assert len(reads) == 5
    for index in indices:
        assert_whole(index)
