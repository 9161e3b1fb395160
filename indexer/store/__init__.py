"""Where analyses are kept: in Elasticsearch when a server is named, and in an SQLite file otherwise."""

from pathlib import Path

from indexer.store.base import Store, copy_store
from indexer.store.embedded import EmbeddedStore

__all__ = ["Store", "copy_store", "open_store"]


def open_store(folder: Path, library_id: str, url: str = "", api_key: str = "", ca: str = "") -> Store:
    """Opens the library's store, and makes it on first use. `ca` is a file of certificates to trust."""
    if not url:
        return EmbeddedStore(Path(folder) / "store.sqlite3")
    # The clients take most of a second to import.
    from indexer.store.elastic import ElasticStore
    from indexer.store.server import Server

    return ElasticStore.open(Server(url, api_key, ca), f"recount-{library_id}".lower())
