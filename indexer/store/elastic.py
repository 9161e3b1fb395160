"""The store on Elasticsearch, in requests that OpenSearch also understands.

A video is one head document, which is searched, and its parts in chunks, which are only fetched. Each write is a new
generation: its chunks go first, then the head that names them, and only then are the old chunks deleted. So a reader
never meets half a video. A write that is cut short leaves chunks that nothing names, until the next `rebuild`.
"""

import logging
import uuid
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from indexer.batches import batches, batches_by_size
from indexer.store import indices
from indexer.store.base import VIDEOS_A_BATCH, Store, Stored
from indexer.store.records import PARTS, Record
from indexer.store.server import REQUEST_BYTES, Refused, Server, tries

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 20
HITS_A_PAGE = 5000  # a server refuses to go past 10,000 hits in one request
TERMS_A_COUNT = 500
HEAD_FIELDS = ["fingerprint", "generation", "head", "sizes"]
HEADS = {"exists": {"field": "fingerprint"}}
BEING_REBUILT = {(403, "cluster_block_exception"), (404, "index_not_found_exception")}

Document = dict[str, Any]


class ElasticStore(Store):
    def __init__(self, server: Server, alias: str) -> None:
        self.server = server
        self.alias = alias

    @classmethod
    def open(cls, server: Server, alias: str) -> "ElasticStore":
        indices.prepare(server, alias)
        return cls(server, alias)

    def delete(self, fingerprints: Iterable[str]) -> None:
        for batch in batches(fingerprints, VIDEOS_A_BATCH):
            _patiently(partial(self._replace, batch, []))

    def fingerprints(self) -> Iterator[str]:
        return (fingerprint for (fingerprint,) in self._sorted(HEADS, ["fingerprint"]))

    def count(self) -> int:
        return self._search(size=0, query=HEADS, track_total_hits=True)["hits"]["total"]["value"]

    def rebuild(self) -> None:
        """Moves to a new index under today's mapping. Readers never wait, and writers only for the last catch-up."""
        old = indices.current(self.server, self.alias)
        with indices.replacement(self.server, self.alias, old) as new:
            target = ElasticStore(self.server, indices.writing_alias(new))
            before = dict(self._sorted(HEADS, ["fingerprint", "generation"]))
            self._encode_into(target, before)
            indices.block_writes(self.server, old)
            after = dict(self._sorted(HEADS, ["fingerprint", "generation"]))
            self._encode_into(target, [key for key, generation in after.items() if before.get(key) != generation])
            target.delete(before.keys() - after.keys())

    def _write(self, batch: Sequence[Record]) -> None:
        _patiently(partial(self._replace, [record.fingerprint for record in batch], batch))

    def _replace(self, fingerprints: Sequence[str], batch: Sequence[Record]) -> None:
        """Gives each fingerprint its record from `batch`, or deletes it if there is none."""
        found = self._fetch(fingerprints, HEAD_FIELDS)
        alias = indices.writing_alias(found[0]["_index"])
        generation = uuid.uuid4().hex
        heads = {record.fingerprint: _head(record, generation) for record in batch}
        self.server.bulk(alias, (chunk for record in batch for chunk in _chunks(record, heads[record.fingerprint])))
        changes = [("index", key, heads[key]) if key in heads else ("delete", key, None) for key in fingerprints]
        self.server.bulk(alias, changes, refresh=True)
        old = [document["_source"] for document in found if document["found"]]
        unused = (key for head in old for part in head["sizes"] for key in _chunk_sizes(head, part))
        self.server.bulk(alias, (("delete", key, None) for key in unused))

    def _read(self, fingerprints: Sequence[str], parts: Collection[str]) -> Iterator[Stored]:
        for head, read in self._read_whole(fingerprints, parts, HEAD_FIELDS):
            yield head["fingerprint"], head["head"], read

    def _records(self, fingerprints: Sequence[str]) -> Iterator[Record]:
        for head, read in self._read_whole(fingerprints, PARTS, [*HEAD_FIELDS, "words", "terms"]):
            yield Record(
                head["fingerprint"], head["head"], read, head["words"], head.get("terms", [])
            )  # a filtered source omits an empty list

    def _read_whole(
        self, fingerprints: Sequence[str], parts: Collection[str], fields: list[str]
    ) -> Iterator[tuple[Document, dict[str, bytes]]]:
        """Each video's head, with the parts of that same generation."""
        for _ in tries():
            heads = [document["_source"] for document in self._fetch(fingerprints, fields) if document["found"]]
            chunks = self._read_chunks(heads, parts)
            fingerprints = []
            for head in heads:
                keys = {part: _chunk_sizes(head, part) for part in parts if part in head["sizes"]}
                try:
                    read = {part: b"".join(map(chunks.pop, keys[part])) for part in keys}
                except KeyError:  # it was replaced between the two requests
                    fingerprints.append(head["fingerprint"])
                else:
                    yield head, read
            if not fingerprints:
                return
        logger.warning("Videos with parts missing from %s are left out: %s", self.alias, ", ".join(fingerprints))

    def _read_chunks(self, heads: Sequence[Document], parts: Collection[str]) -> dict[str, bytes]:
        sizes = {key: size for head in heads for part in parts for key, size in _chunk_sizes(head, part).items()}
        requests = batches_by_size(sizes, sizes.__getitem__, REQUEST_BYTES)
        fetched = (document for keys in requests for document in self._fetch(keys, ["data"]))
        return {document["_id"]: b64decode(document["_source"]["data"]) for document in fetched if document["found"]}

    def _count_terms(self, asked: Sequence[str]) -> dict[str, int]:
        counts = {}
        for batch in batches(asked, TERMS_A_COUNT):
            filters = {"filters": {"filters": [{"term": {"terms": term}} for term in batch]}}
            reply = self._search(size=0, query={"terms": {"terms": batch}}, aggs={"counts": filters})
            buckets = reply["aggregations"]["counts"]["buckets"]
            counts.update({term: bucket["doc_count"] for term, bucket in zip(batch, buckets, strict=True)})
        return counts

    def _best(self, weights: Mapping[str, int], phrase: str, limit: int) -> list[str]:
        should = [
            {"constant_score": {"filter": {"term": {"terms": term}}, "boost": weight}}
            for term, weight in weights.items()
        ]
        must_hold = [{"match_phrase": {"words": phrase}}] if phrase else []
        query = {"bool": {"should": should, "minimum_should_match": 1, "filter": must_hold}}
        hits = self._sorted(query, ["_score", "fingerprint"], min(limit, HITS_A_PAGE))
        return [fingerprint for _, fingerprint in islice(hits, limit)]

    def _sorted(self, query: Document, sort: list[str], size: int = HITS_A_PAGE) -> Iterator[Any]:
        """Every hit's sort values. These never depend on the other videos, so paging needs no point in time."""
        body = {"query": query, "sort": sort, "size": size, "stored_fields": "_none_", "track_total_hits": False}
        while True:
            hits = self._search(**body)["hits"]["hits"]
            yield from (hit["sort"] for hit in hits)
            if len(hits) < size:
                return
            body["search_after"] = hits[-1]["sort"]

    def _search(self, **body: Any) -> Document:
        # By default a server that has lost a shard answers with what the others hold.
        request = {"index": self.alias, "body": body, "allow_partial_search_results": False}
        return _patiently(partial(self.server.send, "search", **request))

    def _fetch(self, keys: Sequence[str], fields: list[str]) -> list[Document]:
        def fetch() -> list[Document]:
            asked = [{"_id": key, "_source": fields} for key in keys]
            documents = self.server.send("mget", index=self.alias, body={"docs": asked})["docs"]
            for document in documents:
                if error := document.get("error"):  # a shard that is away says nothing of whether the video exists
                    status = 404 if error.get("type") == "index_not_found_exception" else 503
                    raise Refused(self.server.address, status, error)
            return documents

        return _patiently(fetch)


def _patiently(operation: Callable[[], Any]) -> Any:
    """Waits out a rebuild, and a shard that is starting (503), as it is in a new index and after a restart."""
    for _ in tries():
        try:
            return operation()
        except Refused as refusal:
            if refusal.status != 503 and (refusal.status, refusal.kind) not in BEING_REBUILT:
                raise
            last = refusal
    raise last


def _head(record: Record, generation: str) -> Document:
    sizes = {name: len(data) for name, data in record.parts.items()}
    searched = {"fingerprint": record.fingerprint, "words": record.words, "terms": record.terms}
    return {**searched, "generation": generation, "head": record.head, "sizes": sizes}


def _chunk_sizes(head: Document, part: str) -> dict[str, int]:
    """The ids of a part's chunks, in order, with their sizes."""
    size = head["sizes"].get(part, 0)
    prefix = f"{head['fingerprint']}.{head['generation']}.{part}"
    return {f"{prefix}.{start}": min(CHUNK_BYTES, size - start) for start in range(0, size, CHUNK_BYTES)}


def _chunks(record: Record, head: Document) -> Iterator[tuple[str, str, Document]]:
    for part, data in record.parts.items():
        for number, key in enumerate(_chunk_sizes(head, part)):
            yield "index", key, {"data": b64encode(data[number * CHUNK_BYTES : (number + 1) * CHUNK_BYTES]).decode()}
