"""Libraries of made-up analyses."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.db import transaction

from medsite import analyses
from medsite.actions.search import Request, search
from medsite.models import Library, Video, VideoFile
from tests.analyses import Footage


@pytest.fixture
def footage():
    return Footage(seed=3)


@pytest.fixture
def add(library):
    """Puts an analysis in the library, as indexing the file at `path` would."""

    def add(path, analysis, day=1):
        path = Path("/videos") / path
        analyses.store().put([analysis])
        with transaction.atomic():
            facts = {"name": path.name, "duration": analysis.media.duration, "revision": Library.next_revision()}
            facts["date"] = day and datetime(2020, 5, day, 23, 30, tzinfo=UTC)
            video, _ = Video.objects.update_or_create(facts, fingerprint=analysis.fingerprint)
            VideoFile.objects.update_or_create(
                {"name": path.name, "video": video, "size": 1, "modified_ns": 1, "state": "indexed"}, path=path
            )
        return video

    return add


def found(text="", **options):
    return [hit.video.name for hit in search(Request(text, **options)).hits]
