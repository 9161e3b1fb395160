"""Checks of what Recount depends on. Each says what it found, or raises an error that says how to fix it."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, connection

from indexer import ffmpeg
from indexer.cache import model_folder
from indexer.errors import RecountError
from indexer.names import readable
from indexer.pipeline import prepare_models
from medsite.actions.stores import check_store
from medsite.analyses import store
from medsite.cli import database_fault
from medsite.models import Folder, Library, Video

LEAST_FREE_BYTES = 10**9


class Finding(NamedTuple):
    part: str
    ok: bool
    text: str


def run_checks(checks: Mapping[str, Callable[[], str]]) -> Iterator[Finding]:
    for part, check in checks.items():
        try:
            yield Finding(part, True, check())
        except (RecountError, OSError) as error:
            yield Finding(part, False, str(error))
        except DatabaseError as error:
            yield Finding(part, False, database_fault(error))


def database() -> str:
    return f"{connection.display_name}, at revision {Library.current().revision:,}"


def analyses() -> str:
    check_store()
    videos, stored = Video.objects.count(), store().count()
    if stored < videos:
        raise RecountError(f"It lacks {videos - stored:,} of {videos:,} videos. Run `recount index` on their folders.")
    return f"{'search server' if settings.ELASTICSEARCH_URL else 'embedded'}, {stored:,} videos"


def broker() -> str:
    if not settings.REDIS_URL:
        return "embedded"
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise RecountError(f"Cannot reach Redis: {str(error).rstrip('.')}. Check RECOUNT_REDIS_URL.") from error
    return "Redis"


def disk() -> str:
    free = shutil.disk_usage(settings.DATA).free
    found = f"{free / 1e9:,.1f} GB free in {readable(settings.DATA)}"
    if free < LEAST_FREE_BYTES:
        raise RecountError(f"Only {found}. Make room; its cache folder can be deleted at any time.")
    return found


def models() -> str:
    prepare_models()
    return f"ready in {readable(model_folder())}"


def folders() -> str:
    if lost := [str(folder) for folder in Folder.objects.all() if not os.access(folder.path, os.R_OK | os.X_OK)]:
        raise RecountError(f"Cannot read {', '.join(lost)}. Mount the drive, or remove the folder on the Library page.")
    return f"{Folder.objects.count()} watched"


SERVICES = {"database": database, "store": analyses, "broker": broker, "disk": disk}
INSTALLATION = {"folders": folders, "ffmpeg": lambda: ffmpeg.program("ffmpeg"), "models": models}
