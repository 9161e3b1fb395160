"""Puts made-up analyses into the library, as if their files had been indexed."""

from pathlib import Path

from indexer.names import readable
from medsite.actions.indexing import link
from medsite.analyses import store
from medsite.models import Video, VideoFile


def stock(analysis, path=None):
    path = Path(path or f"/footage/{analysis.fingerprint}.mp4")
    store().put([analysis])
    link(VideoFile.objects.create(path=path, name=readable(path.name), size=1, modified_ns=10**18), analysis)
    return Video.objects.get(fingerprint=analysis.fingerprint)
