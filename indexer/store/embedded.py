"""The default store: one SQLite file, with FTS5 as its inverted index."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from indexer.archive import refuse_newer
from indexer.errors import RecountError, Unavailable
from indexer.store.base import FORMAT, Store, Stored
from indexer.store.records import PARTS, Record

LOCK_WAIT = 60  # seconds that a writer waits for another
FINGERPRINTS_A_PAGE = 5000

SCHEMA = f"""
PRAGMA page_size = 16384;  -- most parts are tens of kilobytes
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS videos (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, head TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS parts (video INTEGER, name TEXT, data BLOB NOT NULL, PRIMARY KEY (video, name));
CREATE VIRTUAL TABLE IF NOT EXISTS phrases USING fts5(words, tokenize = ascii, columnsize = 0);
CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5(terms, tokenize = "ascii tokenchars '_'", detail = none);
CREATE VIRTUAL TABLE IF NOT EXISTS frequencies USING fts5vocab(postings, row);
CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON videos BEGIN
    DELETE FROM parts WHERE video = old.id;
    DELETE FROM phrases WHERE rowid = old.id;
    DELETE FROM postings WHERE rowid = old.id;
END;
PRAGMA user_version = {FORMAT};
COMMIT;
"""

READ = """
SELECT fingerprint, head, name, data FROM videos
LEFT JOIN parts ON video = id AND name IN (SELECT value FROM json_each(:parts))
WHERE fingerprint IN (SELECT value FROM json_each(:fingerprints))
"""

SEARCHED = """
SELECT fingerprint, words, terms FROM videos
CROSS JOIN phrases ON phrases.rowid = id CROSS JOIN postings ON postings.rowid = id
WHERE fingerprint IN (SELECT value FROM json_each(?))
"""

BEST = """
SELECT fingerprint FROM (
    SELECT postings.rowid AS video, sum(asked.value) AS weight
    FROM json_each(:weights) AS asked CROSS JOIN postings ON postings MATCH '"' || asked.key || '"'
    GROUP BY postings.rowid
) CROSS JOIN videos ON id = video
WHERE :phrase = '' OR +video IN (SELECT rowid FROM phrases WHERE phrases MATCH '"' || :phrase || '"')
ORDER BY weight DESC, fingerprint LIMIT :limit
"""


class EmbeddedStore(Store):
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._connect() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
        refuse_newer(f"The store {path}", version, FORMAT)
        if not version:
            self._create()

    def delete(self, fingerprints: Iterable[str]) -> None:
        with self._connect() as database:
            database.executemany("DELETE FROM videos WHERE fingerprint = ?", [(each,) for each in fingerprints])

    def fingerprints(self) -> Iterator[str]:
        # In pages, because a reader that stays open keeps the write-ahead log from being emptied.
        query = "SELECT fingerprint FROM videos WHERE fingerprint > ? ORDER BY fingerprint LIMIT ?"
        last = ""
        while page := self._rows(query, (last, FINGERPRINTS_A_PAGE)):
            yield from (fingerprint for (fingerprint,) in page)
            (last,) = page[-1]

    def count(self) -> int:
        return self._rows("SELECT count(*) FROM videos")[0][0]

    def _write(self, batch: Sequence[Record]) -> None:
        with self._connect() as database:
            for fingerprint, head, parts, words, terms in batch:
                database.execute("DELETE FROM videos WHERE fingerprint = ?", (fingerprint,))
                video = database.execute("INSERT INTO videos VALUES (NULL, ?, ?)", (fingerprint, head)).lastrowid
                database.executemany("INSERT INTO parts VALUES (?, ?, ?)", [(video, *part) for part in parts.items()])
                database.execute("INSERT INTO phrases (rowid, words) VALUES (?, ?)", (video, words))
                database.execute("INSERT INTO postings (rowid, terms) VALUES (?, ?)", (video, " ".join(terms)))

    def _read(self, fingerprints: Sequence[str], parts: Collection[str]) -> Iterable[Stored]:
        with self._connect() as database:
            return _read(database, fingerprints, parts).values()

    def _records(self, fingerprints: Sequence[str]) -> Iterable[Record]:
        with self._connect() as database:
            database.execute("BEGIN")  # so that both queries see the same write
            found = _read(database, fingerprints, PARTS)
            searched = database.execute(SEARCHED, (json.dumps(fingerprints),))
            return [Record(*found[fingerprint], words, terms.split()) for fingerprint, words, terms in searched]

    def _count_terms(self, asked: Sequence[str]) -> dict[str, int]:
        query = "SELECT term, doc FROM json_each(?) AS asked CROSS JOIN frequencies ON term = asked.value"
        return dict(self._rows(query, (json.dumps(asked, ensure_ascii=False),)))

    def _best(self, weights: Mapping[str, int], phrase: str, limit: int) -> list[str]:
        asked = {"weights": json.dumps(weights, ensure_ascii=False), "phrase": phrase, "limit": limit}
        return [fingerprint for (fingerprint,) in self._rows(BEST, asked)]

    def _create(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for its own lock while it changes the journal's mode.
        with FileLock(f"{self.path}.lock"), self._connect() as database:
            database.executescript(SCHEMA)

    def _rows(self, query: str, values: Sequence | Mapping = ()) -> list[tuple]:
        with self._connect() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """One transaction on a connection of its own, which costs little and is safe in any thread or fork."""
        try:
            with closing(sqlite3.connect(self.path, LOCK_WAIT, isolation_level="IMMEDIATE")) as database, database:
                yield database
        except sqlite3.OperationalError as error:
            raise Unavailable(f"Cannot use the store {self.path}: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise RecountError(f"The store {self.path} is damaged ({error}). Restore it from a backup.") from error


def _read(database: sqlite3.Connection, fingerprints: Sequence[str], parts: Collection[str]) -> dict[str, Stored]:
    found: dict[str, Stored] = {}
    asked = {"fingerprints": json.dumps(fingerprints), "parts": json.dumps(list(parts))}
    for fingerprint, head, name, data in database.execute(READ, asked):
        _, _, read = found.setdefault(fingerprint, (fingerprint, head, {}))
        if name:
            read[name] = data
    return found
