"""The search server as it really behaves, and as it behaves on a bad day."""

import json
from itertools import count

import pytest

from indexer.errors import RecountError, Unavailable
from indexer.store import indices, open_store, server
from tests.indexer.store.samples import assert_same, saying, whole

BUSY = {"type": "es_rejected_execution_exception", "reason": "queue is full"}


@pytest.fixture
def location(tmp_path, library_id, proxy):
    return tmp_path, library_id, proxy.url


@pytest.fixture
def other(tmp_path, library_id, opensearch):
    """The same library as another machine sees it, past the proxy."""
    return open_store(tmp_path, library_id, opensearch.url)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(server, "PAUSES", (0.001,) * 4)


def documents(store):
    store.server.send("indices.refresh", index=store.alias)
    return store.server.send("count", index=store.alias)["count"]


def fail_items(proxy, fails, status, error):
    """Bulk requests answer 200, but the items for which `fails(id)` holds are not applied."""

    def answer(request):
        if "_bulk" not in request.path:
            return proxy.forward(request)
        lines, items = iter(request.body.splitlines(keepends=True)), []
        for line in lines:
            ((action, target),) = json.loads(line).items()
            body = line if action == "delete" else line + next(lines)
            failed = {action: {**target, "status": status, "error": error}}
            items += [failed] if fails(target["_id"]) else proxy.forward(request._replace(body=body))[1]["items"]
        return 200, {"errors": True, "items": items}

    proxy.answer = answer


def test_items_that_are_turned_away_as_too_many_are_sent_again(store, proxy):
    turns = count()
    fail_items(proxy, lambda _: next(turns) % 2 == 0, 429, BUSY)
    store.put([whole("a"), saying("b", "hello")])
    assert_same(store.get(["a"])["a"], whole("a"))
    assert store.find_words("hello") == ["b"]


@pytest.mark.parametrize(("status", "tries"), [(400, 1), (429, 5)])
def test_an_item_that_fails_is_reported_and_the_old_analysis_stays(store, proxy, status, tries):
    store.put([whole("a", seed=1)])
    sent = []
    fail_items(proxy, lambda key: ".sound." in key and not sent.append(key), status, {"reason": "no room\nhere"})
    with pytest.raises(Unavailable, match=f"answered {status}: no room here"):
        store.put([whole("a", seed=2)])
    assert len(sent) == tries
    assert_same(store.get(["a"])["a"], whole("a", seed=1))


def test_whole_requests_wait_out_429s_but_not_for_ever(store, proxy):
    turns = count()
    proxy.answer = lambda request: proxy.forward(request) if next(turns) % 3 == 2 else (429, {"error": BUSY})
    store.put([saying("a", "hello")])
    assert store.find_words("hello") == ["a"]
    proxy.answer = lambda _: (429, {"error": BUSY})
    with pytest.raises(Unavailable, match="429: queue is full"):
        store.get(["a"])


def test_a_lost_shard_is_not_taken_for_a_missing_video(store, proxy):
    lost = {"type": "no_shard_available_action_exception", "reason": "no shard available"}
    proxy.answer = lambda _: (200, {"docs": [{"_id": "a", "error": lost}]})
    with pytest.raises(Unavailable, match="no shard available"):
        store.get(["a"])


def test_a_shard_that_is_still_starting_is_waited_for(store, proxy):
    turns = count()
    starting = 503, {"error": {"type": "search_phase_execution_exception", "reason": "all shards failed"}}
    proxy.answer = lambda request: starting if next(turns) < 3 else proxy.forward(request)
    assert store.count() == 0


def test_a_full_disk_and_a_killed_rebuild_are_explained_and_reading_goes_on(store):
    store.put([saying("a", "hello")])
    for block, advice in ("read_only_allow_delete", "Free some of its disk"), ("write", "run it again"):
        store.server.send("indices.put_settings", index=store.alias, body={f"index.blocks.{block}": True})
        with pytest.raises(Unavailable, match=advice):
            store.put([saying("b", "hello")])
        assert store.find_words("hello") == ["a"]
        store.server.send("indices.put_settings", index=store.alias, body={f"index.blocks.{block}": None})


def test_lists_go_past_ten_thousand_hits(other):
    names = [f"{number:05}" for number in range(10_050)]
    other.put(saying(name, "hello hello" if name == "10020" else "hello") for name in names)
    assert (list(other.fingerprints()), other.count()) == (names, 10_050)
    assert other.find_words("hello", limit=10_010) == ["10020", *names[:10_009]]


def test_a_ten_hour_video_goes_in_small_requests_and_is_never_half_visible(store, other, proxy):
    old, new = whole("a", seed=1), whole("a", frames=18_000, words=90_000, seed=2)
    store.put([old])
    seen = []

    def look_before_each_write(request):
        if "_bulk" in request.path:
            found = other.get(["a"], ["picture"])["a"]
            seen.append((found.versions["picture"], len(found.picture.vectors), other.find_words("word7")))
        return proxy.forward(request)

    proxy.answer = look_before_each_write
    store.put([new])
    assert len(seen) > 8
    assert seen == [(1, 3, [])] * (len(seen) - 1) + [(2, 18_000, ["a"])]
    assert max(len(request.body) for request in proxy.requests) <= server.REQUEST_BYTES
    assert_same(other.get(["a"])["a"], new)
    other.delete(["a"])
    assert documents(other) == 0


@pytest.mark.parametrize(("writes_that_land", "seed"), [(1, 1), (2, 2)])
def test_a_connection_lost_during_a_write_leaves_one_whole_analysis(store, other, proxy, writes_that_land, seed):
    store.put([whole("a", seed=1)])
    writes = count(1)

    def lose_the_reply(request):
        reply = proxy.forward(request)
        return None if "_bulk" in request.path and next(writes) == writes_that_land else reply

    proxy.answer = lose_the_reply
    with pytest.raises(Unavailable, match="Cannot reach"):
        store.put([whole("a", seed=2)])
    assert_same(other.get(["a"])["a"], whole("a", seed=seed))
    assert documents(other) == 13
    other.rebuild()
    assert documents(other) == 7  # the head, five channels and the concepts


def test_a_video_replaced_between_the_two_requests_of_a_read_is_read_again(store, other, proxy):
    store.put([whole("a", seed=1)])
    turns = count()

    def replace_after_the_head(request):
        if next(turns) == 1:
            other.put([whole("a", seed=2)])
        return proxy.forward(request)

    proxy.answer = replace_after_the_head
    assert_same(store.get(["a"])["a"], whole("a", seed=2))


def test_channels_that_are_not_asked_for_are_not_fetched(store, proxy):
    store.put([whole("a")])
    store.get(["a"], ["speech"])
    assert [document["_id"].split(".")[2] for document in json.loads(proxy.requests[-1].body)["docs"]] == ["speech"]


def test_the_mapping_changes_while_others_read_and_write(store, other, proxy, monkeypatch):
    store.put([saying("kept", "hello"), saying("changed", "old"), saying("deleted", "hello")])
    monkeypatch.setitem(indices.MAPPING["properties"], "extra", {"type": "keyword"})
    answers = []

    def meddle(request):
        if "/_block/" in request.path:  # the first copy is done
            other.put([saying("changed", "new"), saying("added", "hello")])
            other.delete(["deleted"])
        answers.append(("kept" in other.find_words("hello"), list(other.get(["kept"]))))
        return proxy.forward(request)

    proxy.answer = meddle
    store.rebuild()
    assert answers == [(True, ["kept"])] * len(answers)
    assert (other.find_words("hello"), other.find_words("new"), other.count()) == (["added", "kept"], ["changed"], 3)
    (index,) = other.server.send("indices.get_mapping", index=f"{other.alias}*").values()
    assert "extra" in index["mappings"]["properties"]


def test_a_write_that_straddles_a_rebuild_lands_whole_in_the_new_index(store, other, proxy):
    writes = count()

    def rebuild_between_chunks_and_head(request):
        if "_bulk" in request.path and next(writes) == 1:
            other.rebuild()
        return proxy.forward(request)

    proxy.answer = rebuild_between_chunks_and_head
    store.put([whole("a")])
    assert_same(other.get(["a"])["a"], whole("a"))
    assert len(other.server.send("indices.get_alias", index=f"{other.alias}*")) == 1


def test_a_writer_waits_while_a_rebuild_blocks_it(store, other, proxy):
    indices.block_writes(other.server, indices.current(other.server, other.alias))
    writes = count()

    def finish_the_rebuild(request):
        if "_bulk" in request.path and next(writes) == 2:
            other.rebuild()
        return proxy.forward(request)

    proxy.answer = finish_the_rebuild
    store.put([saying("a", "hello")])
    assert other.find_words("hello") == ["a"]


def test_a_rebuild_that_fails_leaves_the_library_in_use(store, other, proxy):
    store.put([saying("a", "hello")])
    proxy.answer = lambda request: None if request.path == "/_aliases" else proxy.forward(request)
    with pytest.raises(Unavailable):
        store.rebuild()
    other.put([saying("b", "hello")])
    assert other.find_words("hello") == ["a", "b"]


def test_libraries_share_a_server_without_meeting(store, tmp_path, opensearch, library_id):
    neighbour = open_store(tmp_path, library_id[:-1], opensearch.url)
    store.put([saying("a", "hello")])
    neighbour.rebuild()
    assert (neighbour.count(), store.count()) == (0, 1)


def test_a_newer_index_is_refused(store, location):
    store.server.send("indices.put_mapping", index=store.alias, body={"_meta": {"format": indices.FORMAT + 1}})
    with pytest.raises(RecountError, match="written by a newer Recount"):
        open_store(*location)
