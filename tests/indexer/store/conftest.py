import uuid

import pytest

from indexer.store import open_store
from tests.proxy import Proxy


@pytest.fixture
def proxy(opensearch):
    with Proxy(opensearch) as proxy:
        yield proxy


@pytest.fixture
def library_id():
    return uuid.uuid4().hex


@pytest.fixture(params=["embedded", "opensearch", "official client"])
def location(request, tmp_path, library_id):
    """The arguments of `open_store`, for each kind of store."""
    server = {"opensearch": "opensearch", "official client": "proxy"}.get(request.param)
    return tmp_path, library_id, request.getfixturevalue(server).url if server else ""


@pytest.fixture
def store(location):
    return open_store(*location)
