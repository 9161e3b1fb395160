"""What every store does: the embedded one, OpenSearch, and OpenSearch through Elasticsearch's own client."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from indexer import concepts
from indexer.analysis import CHANNELS, Analysis, Media
from indexer.store import copy_store, open_store
from tests.indexer.store.samples import assert_same, saying, showing, whole


def test_analyses_come_back_exactly_and_in_the_order_asked(store, location):
    analyses = [whole("b", seed=1), Analysis("silent", Media(1.5)), whole("a", seed=2)]
    store.put(analyses)
    found = open_store(*location).get(["b", "unknown", "silent", "a", "b"])
    assert list(found) == ["b", "silent", "a"]
    for analysis in analyses:
        assert_same(found[analysis.fingerprint], analysis)
    assert (list(store.fingerprints()), store.count()) == (["a", "b", "silent"], 3)


def test_only_the_channels_asked_for_are_filled(store):
    analysis = whole("a")
    store.put([analysis])
    bare = Analysis("a", analysis.media, analysis.versions, language="en")
    assert_same(store.get(["a"], ())["a"], bare)
    for channel in CHANNELS:
        assert_same(store.get(["a"], [channel])["a"], replace(bare, **{channel: getattr(analysis, channel)}))


def test_an_empty_store_and_empty_requests(store):
    store.put([])
    store.delete([])
    store.delete(["unknown"])
    assert store.get([]) == store.get(["a"]) == store.frequencies([]) == {}
    assert store.find_words("dog") == store.find_concepts(["dog"]) == list(store.fingerprints()) == []
    assert store.concept_sequence("a") is None


def test_replacing_and_deleting_leave_nothing_behind(store):
    store.put([replace(showing("a", ["dog"]), speech=saying("a", "old words").speech), saying("b", "old or new")])
    store.put([saying("a", "first draft"), saying("a", "new words")])
    assert_same(store.get(["a"])["a"], saying("a", "new words"))
    assert (store.find_words("old draft"), store.find_words("new"), store.find_concepts(["dog"])) == (
        ["b"],
        ["a", "b"],
        [],
    )
    store.delete(["a"])
    assert (store.get(["a"]), store.find_words("words"), list(store.fingerprints())) == ({}, [], ["b"])
    assert store.frequencies(["word", "old"]) == {"word": 0, "old": 1}


def test_more_and_rarer_words_rank_first(store):
    said = {"a": "a dog", "b": "dogs and dogs", "c": "the cake", "d": "dog eats cakes", "e": "to be", "f": "the dog"}
    store.put(saying(*item) for item in said.items())
    assert store.find_words("The dog's CAKE") == ["d", "c", "b", "a", "f"]
    assert store.find_words("dog cake", limit=2) == ["d", "c"]
    assert store.find_words("to be") == ["e"]  # stop words count when there is nothing else
    assert store.find_words("dog", limit=0) == store.find_words("zebra") == []
    assert store.find_words(" ".join(f"other{number}" for number in range(1500)) + " cake") == ["c", "d"]


def test_exact_words_are_unstemmed_and_in_a_row(store):
    said = {"a": "Well, happy birthday, Tom!", "b": "birthday happy", "c": "happy birthdays", "d": "happy the birthday"}
    store.put([*(saying(*item) for item in said.items()), saying("e", "", "HAPPY\nBIRTHDAY")])
    assert store.find_words("happy birthday", exact=True) == ["a", "e"]
    assert store.find_words("happy the", exact=True) == ["d"]


def test_words_are_found_in_any_script(store):
    said_and_asked = {
        "Привет, мир": "ПРИВЕТ",
        "祝 你 生 日 快 乐": "生日快乐",
        "สุขสันต์วันเกิด": "วันเกิด",
        "जन्मदिन मुबारक": "जन्मदिन",
        "عِيد ميلاد": "عيد",
        "Die Straße zum Café": "strasse zum cafe",
        "rock'n'roll 3.5": "Rock\u2019n\u2019roll 3.5",
        "𠮷野家": "𠮷野",
        "x" * 40_000: "x" * 40_000,
    }
    store.put(saying(str(number), said) for number, said in enumerate(said_and_asked))
    for number, asked in enumerate(said_and_asked.values()):
        assert store.find_words(asked) == store.find_words(asked, exact=True) == [str(number)]


def test_no_text_is_query_syntax(store):
    store.put([saying("a", "cats NEAR dogs"), saying("b", "catalogue")])
    for text in ('"cats', "cats*", "cats:*", "-cats", "cats' --", "^cats~", "/cats/", "{{cats}}\\", "cats\0\ud800"):
        assert store.find_words(text) == store.find_words(text, exact=True) == ["a"], text
    for text in ("", "*", '""', "cata*", "NOT zebra", "w1_cata*"):
        assert store.find_words(text) == store.find_words(text, exact=True) == [], text
    assert store.find_words("NEAR(dogs)", exact=True) == ["a"]
    assert store.find_concepts(['" OR *', ""]) == []


def test_concept_sequences_are_kept_and_searched(store):
    dog = showing("z", ["beach"], ["dog"])
    store.put([dog, showing("both", ["dog"], ["piano"]), showing("other", ["kitchen"]), saying("said", "dog")])
    vocabulary, frames = store.concept_sequence("z")
    assert vocabulary == concepts.VERSION
    assert [max(frame, key=frame.get) for frame in frames] == ["beach", "dog"]
    assert sorted(frames[1].values()) == pytest.approx(np.sort(dog.picture.concepts[1])[-10:], abs=1e-3)
    assert store.find_concepts(["dog", "piano"]) == ["both", "z"]
    assert store.find_concepts(["beach", "dog"], limit=1) == ["z"]


def test_copying_and_rebuilding_keep_everything(store, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("indexer.store.base.BYTES_A_WRITE", 500_000)
    analyses = [whole(f"video{number:02}", seed=number) for number in range(24)]
    analyses.append(Analysis("silent", Media(1.5), {"text": 1}))
    source, back = (open_store(tmp_path_factory.mktemp("store"), "") for _ in range(2))
    source.put(analyses)
    progress = []
    assert copy_store(source, store, on_progress=progress.append) == 25
    store.rebuild()
    assert copy_store(store, back, ["unknown", "silent", *store.fingerprints()]) == progress[-1] == 25
    assert 1 < progress[0] < 25
    for analysis in analyses:
        assert_same(back.get([analysis.fingerprint])[analysis.fingerprint], analysis)
    names = [concept.name for concept in concepts.vocabulary()[::10]]
    words = " ".join(
        word.text for analysis in analyses[::2] for word in analysis.speech[analysis.versions["text"] % 4 :]
    )
    assert store.find_concepts(names) == back.find_concepts(names) == source.find_concepts(names) != []
    assert store.find_words(words) == back.find_words(words) == source.find_words(words) != []
    assert back.find_words(" ".join(word.text for word in analyses[3].speech), exact=True) == ["video03"]


def test_readers_never_see_a_mix_of_two_writes(store):
    versions = [whole("a", seed=seed) for seed in range(3)]
    store.put(versions[:1])
    with ThreadPoolExecutor(3) as pool:
        writes = [pool.submit(store.put, [version]) for version in versions * 4]
        while not all(write.done() for write in writes):
            found = store.get(["a"])["a"]
            assert_same(found, versions[found.versions["picture"]])
    assert [write.result() for write in writes] == [None] * 12
    assert store.count() == 1


def write_some(location, name):
    store = open_store(*location)
    for number in range(3):
        store.put([saying(f"{name}{number}", "hello")])


def test_processes_make_and_fill_one_store_at_once(location):
    processes = [
        multiprocessing.get_context("fork").Process(target=write_some, args=(location, name)) for name in "abc"
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert open_store(*location).find_words("hello") == [f"{name}{number}" for name in "abc" for number in range(3)]
