import shutil
import uuid

from tests.command_line import CommandLine, eventually
from tests.medsite.operations.collection import VIDEOS, answers, copy_library, count


def test_a_live_library_goes_to_servers_and_back(
    reference, recount, collection, expected, opensearch, postgresql, tmp_path
):
    copy_library(reference, recount)
    for n in range(300):  # copies keep the indexer writing, and leave the answers as they are
        shutil.copy2(collection / "other7.mp4", tmp_path / f"other7-{n}.mp4")
    indexer = recount.start("index", tmp_path)
    eventually(lambda: count(recount, "videofile") > VIDEOS)
    recount("backup", tmp_path / "first")
    assert indexer.wait() == 0

    database = postgresql.new_database(f"recount_{uuid.uuid4().hex}")
    with CommandLine(tmp_path / "team", DATABASE_URL=database, ELASTICSEARCH_URL=opensearch.url) as team:
        team("restore", tmp_path / "first")
        team("add_event", "parade")
        team("backup", tmp_path / "second")
    with CommandLine(tmp_path / "home") as home:
        home("restore", tmp_path / "second")
        assert answers(home) == expected
        assert home("export_labels").output == reference("export_labels").output
        assert count(home, "event") == 2
        assert "not empty" in home("restore", tmp_path / "first", status=1).log
        assert "exists already" in home("backup", tmp_path / "first", status=1).log
