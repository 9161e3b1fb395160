import pytest

from detection.search import index
from indexer.store import copy_store
from medsite import analyses
from medsite.actions import search_ranks
from medsite.actions.search import Request, search

QUERIES = ["a dog", "nice weather", '"good morning"', "a train -weather", "a cat then a beach", "zebra", "sale"]


def answers():
    pages = [search(Request(text, weaker=True, limit=3)) for text in QUERIES]
    return [[(hit.video, hit.score, hit.matched, hit.recounting) for hit in page.hits] for page in pages]


@pytest.fixture
def videos(add, footage, monkeypatch):
    """More than a search looks at, so that it depends on what the store puts forward."""
    monkeypatch.setattr(search_ranks, "DEPTH", 8)
    monkeypatch.setattr(index, "EXACT_FRAMES", 0)
    for n in range(30):
        add(f"{n}.mp4", footage.showing(*["a dog"][: n % 7 == 0], shots=3, speech=footage.small_talk(5)))
    add("greeting.mp3", footage.video(speech="good morning zebra"))
    add("sign.mp4", footage.video(1, text="SALE"))


def test_both_stores_rank_alike_and_the_server_is_asked(videos, opensearch, settings, monkeypatch):
    embedded, expected = analyses.store(), answers()
    settings.ELASTICSEARCH_URL, settings.CACHE = opensearch.url, settings.DATA / "another machine"
    analyses.store.cache_clear()
    server = analyses.store()
    copy_store(embedded, server)
    embedded.delete(list(embedded.fingerprints()))

    assert answers() == expected
    assert [page[0][0].name for page in expected[-2:]] == ["greeting.mp3", "sign.mp4"]

    asked, best = [], server._best
    monkeypatch.setattr(server, "_best", lambda weights, *rest: asked.extend(weights) or best(weights, *rest))
    search(Request("zebra"))
    assert {"w1_zebra", "c0_zebra"} <= set(asked)
