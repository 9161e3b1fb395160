"""Fixtures that several packages' tests share."""

import pytest

from medsite import analyses
from medsite.jobs.delivery import celery_app
from medsite.models import Library
from tests.command_line import CommandLine
from tests.servers import OpenSearch, PostgreSQL, Redis

pytest_plugins = ["tests.browser"]


@pytest.fixture
def library(transactional_db, settings, tmp_path_factory):
    """An empty library in this process, with a store, cache and file storage of its own."""
    settings.DATA = tmp_path_factory.mktemp("library")
    settings.CACHE, settings.MEDIA_ROOT = settings.DATA / "cache", settings.DATA / "files"
    analyses.store.cache_clear()
    celery_app.cache_clear()
    return Library.current()


@pytest.fixture
def recount(tmp_path):
    """The `recount` command, in other processes, on an empty library."""
    with CommandLine(tmp_path / "library") as command_line:
        yield command_line


@pytest.fixture(scope="session")
def opensearch():
    with OpenSearch() as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server
