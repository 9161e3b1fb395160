"""One connection to Elasticsearch or OpenSearch, through which every failure becomes one clear line."""

import json
import logging
import os
import random
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import elasticsearch

from indexer.batches import batches_by_size
from indexer.errors import RecountError, Unavailable

FIRST_REPLY_WAIT = 5  # seconds; a host that drops packets must not hang a command
REPLY_WAIT = 60
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4)  # between tries; after these, the job's own retries take over
REQUEST_BYTES = 5 << 20  # a server takes 100 MB by default, but hosted ones as little as 10
CONNECTIONS = 16
ADVICE = {
    (401, ""): " Check the API key, or the name and password.",
    (403, "security_exception"): " Recount needs the read, write and manage privileges on recount-*.",
    (403, "cluster_block_exception"): " If `recount rebuild_store` was interrupted, run it again.",
    (404, "index_not_found_exception"): " If it was deleted, start Recount again and restore a backup or index again.",
    (429, "cluster_block_exception"): " Free some of its disk.",
}

# Both clients log a traceback for each failure, and here each is raised with its reason.
for logger in ("elastic_transport", "opensearch"):
    logging.getLogger(logger).setLevel(logging.ERROR)


class Refused(Unavailable):
    """The server answered with an error. `kind` is its own name for it, such as `index_not_found_exception`."""

    def __init__(self, address: str, status: int, error: Any) -> None:
        detail = error if isinstance(error, dict) else {}
        self.status, self.kind = status, detail.get("type", "")
        reason = " ".join(str(detail.get("reason", "no reason given")).split())[:300]
        advice = ADVICE.get((status, self.kind), ADVICE.get((status, ""), ""))
        super().__init__(f"The search server at {address} answered {status}: {reason.rstrip('.')}.{advice}")


class Server:
    def __init__(self, url: str, api_key: str = "", ca: str = "") -> None:
        self.address, self._headers = _split_credentials(url)
        if api_key:
            self._headers = {"authorization": f"ApiKey {api_key.strip()}"}
        if ca and not Path(ca).is_file():
            raise RecountError(f"The search server's certificate file {ca} does not exist.")
        self._tls = {"ca_certs": ca} if ca and self.address.startswith("https") else {}
        self._clients: dict[int, Any] = {}

    def send(self, api: str, **request: Any) -> Any:
        """Calls a method that both clients have, such as "indices.create", and waits out 429s."""
        for _ in tries():
            try:
                reply = attrgetter(api)(self._client())(**request)
                return getattr(reply, "body", reply)
            except Exception as error:
                failure = self._explain(error)
                if not isinstance(failure, Refused) or failure.status != 429:
                    raise failure from None
        raise failure from None

    def bulk(self, alias: str, actions: Iterable[tuple[str, str, dict | None]], refresh: bool = False) -> None:
        """Applies (action, id, document) in requests of bounded size. A reply of 200 can still fail item by item."""
        lines = (
            json.dumps({action: {"_id": key}}) + "\n" + ("" if document is None else json.dumps(document) + "\n")
            for action, key, document in actions
        )
        for pending in batches_by_size(lines, len, REQUEST_BYTES):
            for _ in tries():
                # Without `require_alias`, writing to an index that is gone makes a new one, with a guessed mapping.
                reply = self.send("bulk", index=alias, body="".join(pending), refresh=refresh, require_alias=True)
                outcomes = [outcome for item in reply["items"] for outcome in item.values()]
                failures = [
                    Refused(self.address, each["status"], each["error"]) for each in outcomes if "error" in each
                ]
                if not failures or any(failure.status != 429 for failure in failures):
                    break
                pending = [line for line, outcome in zip(pending, outcomes, strict=True) if "error" in outcome]
            if failures:
                raise min(failures, key=lambda failure: failure.status == 429)

    def _client(self) -> Any:
        """A forked process must not share its parent's sockets."""
        if os.getpid() not in self._clients:
            self._clients[os.getpid()] = self._choose_client()
        return self._clients[os.getpid()]

    def _choose_client(self) -> Any:
        """The official client, unless it refuses the server. Neither repeats a request, which may have been applied."""
        shared: dict[str, Any] = {"headers": self._headers, "max_retries": 0, **self._tls}
        official = elasticsearch.Elasticsearch(
            self.address, request_timeout=REPLY_WAIT, connections_per_node=CONNECTIONS, **shared
        )
        try:
            # Unlike `info`, this needs no rights over the cluster.
            official.options(request_timeout=FIRST_REPLY_WAIT).indices.get_alias(index="recount-*")
        except elasticsearch.UnsupportedProductError:
            import opensearchpy

            official.close()
            return opensearchpy.OpenSearch(self.address, timeout=REPLY_WAIT, pool_maxsize=CONNECTIONS, **shared)
        return official

    def _explain(self, error: Exception) -> Exception:
        if not type(error).__module__.startswith(("elastic", "opensearchpy")):
            return error
        status = getattr(error, "status_code", None)
        if isinstance(status, int):
            body = getattr(error, "info", None)
            return Refused(self.address, status, body.get("error") if isinstance(body, dict) else None)
        if type(error).__name__ in ("TlsError", "SSLError"):
            return Unavailable(
                f"Cannot open a trusted connection to the search server at {self.address}. "
                "If it has its own certificate authority, name that file in RECOUNT_ELASTICSEARCH_CA."
            )
        return Unavailable(f"Cannot reach the search server at {self.address}. Check that it is running.")


def tries() -> Iterator[None]:
    """Yields at once, and again after each pause. Pauses are jittered, so that workers do not return together."""
    yield
    for pause in PAUSES:
        time.sleep(pause * random.uniform(0.5, 1.5))
        yield


def _split_credentials(url: str) -> tuple[str, dict[str, str]]:
    """The address alone, which is all that a client or a message ever sees, and the header for the rest."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
        valid = parts.scheme in ("http", "https") and parts.hostname and url.count("@") == parts.netloc.count("@")
    except ValueError:
        valid = False
    if not valid:
        raise RecountError(
            "The search server's URL should look like https://name:password@host:9200, "
            "with any / ? or # in the password percent-encoded."
        )
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    secret = b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
    headers = {"authorization": f"Basic {secret}"} if parts.username else {}
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}", headers
