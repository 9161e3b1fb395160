"""A backup is a folder laid out like an embedded library, so later versions open it by the same migrations."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction

from indexer.archive import refuse_newer
from indexer.batches import batches
from indexer.errors import RecountError
from indexer.names import readable
from indexer.store import copy_store, open_store
from medsite.analyses import store
from medsite.models import Codebook, DetectorVersion, Event, Library, SignInLink, User, Video, VideoFile
from medsite.startup import upgrade

FORMAT = 1
MANIFEST, DATABASE, FILES = "backup.json", "library.sqlite3", "files"
OTHER = "backup"  # the alias of the backup's database


def back_up(folder: Path) -> int:
    """Copy the library, while it is in use, to a new folder. Returns the number of videos."""
    if folder.exists():
        raise RecountError(f"{readable(folder)} exists already. Name a new folder for the backup.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir(mode=0o700)
        with other_database(draft / DATABASE):
            with one_moment():
                copy_rows(DEFAULT_DB_ALIAS, OTHER)
            # Analyses and files are written before the rows that name them, so all of these exist.
            fingerprints = list(Video.objects.using(OTHER).values_list("fingerprint", flat=True))
            copy_store(store(), open_store(draft, ""), fingerprints)
            copy_files(settings.MEDIA_ROOT, draft / FILES)
        (draft / MANIFEST).write_text(json.dumps({"format": FORMAT, "files": str(settings.MEDIA_ROOT.resolve())}))
        draft.rename(folder)
    return len(fingerprints)


def restore(folder: Path) -> int:
    """Fill an empty library from a backup. The rows come last and all at once, so it is safe to run again."""
    if not (folder / MANIFEST).is_file():
        raise RecountError(f"{readable(folder)} is not a backup: it has no {MANIFEST}.")
    manifest = json.loads((folder / MANIFEST).read_bytes())
    refuse_newer(f"The backup {readable(folder)}", manifest["format"], FORMAT)
    if any(model.objects.exists() for model in (VideoFile, Video, Event, User)):
        raise RecountError("This library is not empty. Restore into a new one, with another RECOUNT_DATA or database.")
    with tempfile.TemporaryDirectory(dir=settings.DATA) as scratch:
        for database in folder.glob("*.sqlite3*"):  # copies, because opening may migrate them
            shutil.copyfile(database, Path(scratch, database.name))
        with other_database(Path(scratch, DATABASE)):
            copy_store(open_store(Path(scratch), ""), store())
            copy_files(folder / FILES, settings.MEDIA_ROOT)
            with transaction.atomic():
                copy_rows(OTHER, DEFAULT_DB_ALIAS)
                move_uploads(Path(manifest["files"]), settings.MEDIA_ROOT.resolve())
    shutil.rmtree(settings.CACHE, ignore_errors=True)
    return Video.objects.count()


@contextmanager
def other_database(file: Path) -> Iterator[None]:
    described = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections.settings[OTHER] = connections.configure_settings(described)[DEFAULT_DB_ALIAS]
    try:
        upgrade(OTHER)
        yield
    finally:
        connections[OTHER].close()
        del connections[OTHER], connections.settings[OTHER]


@contextmanager
def one_moment() -> Iterator[None]:
    """All reads inside see the database as it was at the first, and no writer waits for them."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def copy_rows(source: str, target: str) -> None:
    """The target keeps its own uuid, so that a copy never writes to the original's indices. Links are left behind."""
    models = [model for model in apps.get_app_config("medsite").get_models() if model not in (Library, SignInLink)]
    with transaction.atomic(target), connections[target].cursor() as cursor:
        revision = Library.objects.using(source).get().revision
        Library.objects.using(target).update_or_create({"revision": revision}, pk=1)
        for model in models:
            for batch in batches(model._base_manager.using(source).iterator()):
                model._base_manager.using(target).bulk_create(batch)
        for statement in connections[target].ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def copy_files(source: Path, target: Path) -> None:
    named = [model.objects.using(OTHER).values_list("file", flat=True) for model in (DetectorVersion, Codebook)]
    uploads = [path.relative_to(source) for path in source.glob("uploads/*")]
    for name in (*named[0], *named[1], *uploads):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source / name, target / name)


def move_uploads(old: Path, new: Path) -> None:
    for file in VideoFile.objects.under(old):
        file.path = new / file.path.relative_to(old)
        file.save(update_fields=["path"])
