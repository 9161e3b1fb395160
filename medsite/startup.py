"""Brings the library's database up to this version, before anything else touches it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from indexer.errors import RecountError
from medsite.models import Library


def open_library() -> None:
    with FileLock(settings.DATA / "setup.lock") if connection.vendor == "sqlite" else lock_on_server():
        upgrade(DEFAULT_DB_ALIAS)
        Library.current()


@contextmanager
def lock_on_server() -> Iterator[None]:
    """Machines that start together share nothing but PostgreSQL."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('recount setup'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock_all()")


def upgrade(database: str) -> None:
    executor = MigrationExecutor(connections[database])
    loader = executor.loader
    if any(app == "medsite" for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise RecountError("This library was written by a newer version of Recount. Upgrade Recount to open it.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", database=database, verbosity=0, skip_checks=True)
