"""A library's index on the server, and the alias through which it is replaced while in use.

Readers use the library's alias. Writers use an alias that belongs to one index and goes with it, so the several
requests of one write can never be split between an old index and its replacement.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from indexer.archive import refuse_newer
from indexer.errors import Unavailable
from indexer.store.base import FORMAT
from indexer.store.server import Refused, Server

# Only field types that Elasticsearch and OpenSearch share.
MAPPING = {
    "_meta": {"format": FORMAT},
    "dynamic": "strict",
    "properties": {
        "fingerprint": {"type": "keyword"},
        "generation": {"type": "keyword", "index": False},
        "head": {"type": "text", "index": False},
        "sizes": {"type": "object", "enabled": False},
        "words": {"type": "text", "analyzer": "whitespace", "norms": False},
        "terms": {"type": "keyword", "doc_values": False},
        "data": {"type": "binary"},
    },
}
SETTINGS = {"auto_expand_replicas": "0-1"}  # so that a single node is healthy too


def writing_alias(index: str) -> str:
    return f"{index}.writes"


def prepare(server: Server, alias: str) -> None:
    """Makes the library's first index if it has none, and refuses one in a newer format."""
    if not server.send("indices.exists_alias", name=alias):
        try:
            _create(server, f"{alias}.first", alias)
        except Refused as refusal:
            if refusal.kind != "resource_already_exists_exception":  # another process was quicker
                raise
    (index,) = server.send("indices.get_mapping", index=alias).values()
    refuse_newer(f"The index {alias} at {server.address}", index["mappings"]["_meta"]["format"], FORMAT)


def current(server: Server, alias: str) -> str:
    (index,) = server.send("indices.get_alias", name=alias)
    return index


@contextmanager
def replacement(server: Server, alias: str, old: str) -> Iterator[str]:
    """A new index under today's mapping. If the block ends well, it takes the place of `old` in one step."""
    new = f"{alias}.{uuid.uuid4().hex[:12]}"
    _allow_writes(server, old)  # a rebuild that was killed may have left them blocked
    _create(server, new)
    try:
        yield new
        # Naming `old` makes the swap fail if another rebuild has replaced it. The others are from rebuilds that failed.
        unused = {old, *server.send("indices.get_alias", index=f"{alias}.*")} - {new}
        actions = [{"add": {"index": new, "alias": alias}}, *({"remove_index": {"index": name}} for name in unused)]
        server.send("indices.update_aliases", body={"actions": actions})
    except BaseException:
        with suppress(Unavailable):
            _allow_writes(server, old)
        raise


def block_writes(server: Server, index: str) -> None:
    """Returns once the writes under way have landed and can be searched."""
    server.send("indices.add_block", index=index, block="write")
    server.send("indices.refresh", index=index)


def _allow_writes(server: Server, index: str) -> None:
    server.send("indices.put_settings", index=index, body={"index.blocks.write": False})


def _create(server: Server, index: str, *aliases: str) -> None:
    body = {
        "settings": SETTINGS,
        "mappings": MAPPING,
        "aliases": {name: {} for name in (writing_alias(index), *aliases)},
    }
    server.send("indices.create", index=index, body=body)
