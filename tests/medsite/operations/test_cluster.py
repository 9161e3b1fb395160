"""The same code on Elasticsearch's API, PostgreSQL and Redis gives the embedded default's answers."""

import json
import time
import urllib.request
import uuid

import psycopg

from tests.command_line import CommandLine, eventually
from tests.medsite.operations.collection import VIDEOS, answers, copy_library, teach

TOKEN = (
    "from medsite.actions.accounts import make_token; from medsite.models import User;"
    "print(make_token(User.objects.get(), 'tests'))"
)


def test_the_search_server_ranks_as_the_embedded_store_does(collection, expected, opensearch, tmp_path):
    with CommandLine(tmp_path / "library", ELASTICSEARCH_URL=opensearch.url) as recount:
        recount("index", collection)
        teach(recount, collection)
        assert answers(recount) == expected
    assert [file.name for file in recount.data.glob("*.sqlite3")] == ["library.sqlite3"]


def test_a_library_is_copied_to_a_server(reference, expected, opensearch, tmp_path):
    with CommandLine(tmp_path / "library", ELASTICSEARCH_URL=opensearch.url) as recount:
        copy_library(reference, recount)
        assert "copy_store" in recount("search", "a sailboat", status=1).log
        recount("copy_store", "embedded", opensearch.url)
        assert answers(recount) == expected


def test_two_workers_finish_the_work_though_servers_stop(
    collection, expected, opensearch, redis_server, postgresql, tmp_path
):
    settings = {
        "ELASTICSEARCH_URL": opensearch.url,
        "REDIS_URL": redis_server.url,
        "DATABASE_URL": postgresql.new_database(f"recount_{uuid.uuid4().hex}"),
        "FILES": tmp_path / "shared",
    }
    web, first, second = (CommandLine(tmp_path / name, **settings) for name in ("web", "first", "second"))
    with web, first, second, psycopg.connect(settings["DATABASE_URL"], autocommit=True) as database:

        def count(rows):
            return database.execute(f"SELECT count(*) FROM medsite_{rows}").fetchone()[0]

        def api(address, body=None):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            request = urllib.request.Request(f"{site}/api{address}", body and json.dumps(body).encode(), headers)
            with urllib.request.urlopen(request) as response:
                return json.load(response)

        # All three start at once on an empty database, as containers do.
        workers = [machine.start("worker") for machine in (first, second)]
        server, site = web.serve("--no-worker")
        token = web("shell", "--no-imports", "--command", TOKEN).output.strip()
        for worker in workers:
            worker.wait_for("running")

        api("/folders", {"path": str(collection)})
        eventually(lambda: count("video"))
        opensearch.stop()
        redis_server.stop()
        assert count("video") < VIDEOS
        eventually(lambda: count("job WHERE state = 'waiting' AND message LIKE '%search server%'"))
        redis_server.start()
        opensearch.start()
        eventually(lambda: api("/progress")["indexed"] == VIDEOS)
        assert all("Indexed" in worker.log for worker in workers)

        web("import_labels", collection / "labels.csv")
        api("/events/1/training", {"at": time.time()})
        eventually(lambda: api("/search?q=sailing")["event"])
        assert answers(web) == expected
        assert (count("video"), count("job WHERE state != 'done'")) == (VIDEOS, 0)
        assert not any("Traceback" in process.log for process in (server, *workers))
