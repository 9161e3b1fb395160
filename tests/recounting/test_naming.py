import numpy as np
import pytest

from detection.search.text import text_vector
from detection.vocabulary import concept_names
from recounting import Curation
from recounting.naming import describe, present
from recounting.relatedness import related_concepts, relatedness_to


def by_concept(values, rest=0.0):
    return np.array([values.get(name, rest) for name in concept_names()])


def named(shares, weights=None, whitelist=(), banned=()):
    relevance = by_concept(weights or {}, 1) * np.sqrt(by_concept(shares))
    return [name.shown for name in describe(by_concept(shares), relevance, whitelist, banned)]


def test_a_clear_concept_keeps_its_own_name():
    assert named({"dog": 0.8, "cat": 0.1}) == ["dog"]


def test_rivals_give_way_to_their_general_name():
    (name,) = present(by_concept({"wolf": 0.3, "dog": 0.26, "fox": 0.25}))
    assert (name.shown, name.confidence) == ("animal", pytest.approx(0.9))


@pytest.mark.parametrize(
    ("shares", "expected"),
    [({"kitchen": 0.9, "dog": 0.05}, ["kitchen"]), ({"wolf": 0.35, "dog": 0.3, "fox": 0.3}, ["animal"])],
)
def test_a_concept_that_is_not_in_the_picture_is_not_named_however_the_event_favours_it(shares, expected):
    assert named(shares, {"dog": 1000}, {"dog"}) == expected


def test_an_action_or_a_genre_must_be_clearer_than_a_thing():
    assert named({"running": 0.35, "talk show": 0.35, "dog": 0.3}) == ["animal"]
    assert named({"running": 0.7, "dog": 0.3}) == ["running"]


def test_a_role_must_be_clear_even_on_the_whitelist_and_a_bare_person_is_the_last_resort():
    assert named({"referee": 0.3, "dog": 0.1}, whitelist={"referee", "dog"}) == ["dog"]
    assert named({"referee": 0.35, "dog": 0.25}, whitelist={"referee"}) == ["animal"]
    assert named({"referee": 0.3, "dog": 0.1}, whitelist={"referee"}) == ["person"]
    assert named({"referee": 0.45}, whitelist={"referee"}) == ["referee"]


def test_where_nothing_stands_out_the_objects_alone_may_agree():
    assert named({"running": 0.3, "swimming": 0.3, "woman": 0.05, "girl": 0.01, "car": 0.01}) == ["person"]
    assert named({"running": 0.3, "racing game": 0.1}) == ["video game"]
    assert named({"running": 0.3, "music video": 0.4}) == []


def test_at_most_two_objects_are_named_by_weight_times_response():
    shares = {"dog": 0.34, "car": 0.33, "sofa": 0.33}
    assert named(shares, {"dog": -1, "car": 2, "sofa": 3}, shares) == ["sofa", "car"]


@pytest.mark.parametrize("rival", ["swimming", "forest"])
def test_one_action_and_one_scene_are_named(rival):
    shares = {"running": 0.4, rival: 0.29, "beach": 0.31}
    assert named(shares, whitelist=shares) == ["running", "beach"]


@pytest.mark.parametrize(
    ("whitelist", "banned", "expected"),
    [({"beach"}, (), ["beach"]), ((), (), ["dog"]), ((), {"dog"}, ["waterside"]), ((), {"dog", "beach"}, [])],
)
def test_the_whitelist_filters_and_a_ban_is_absolute(whitelist, banned, expected):
    assert named({"dog": 0.6, "beach": 0.4}, None, whitelist, banned) == expected


def test_editors_overrule_verdicts_and_verdicts_overrule_training():
    curation = Curation(allowed={"cat": True, "car": False}, votes={"cat": -5, "dog": -1, "sofa": -2, "beach": 1})
    expected = {"dog": True, "sofa": False, "car": False, "cat": True, "beach": True}
    assert curation.rulings(["dog", "sofa", "car"]) == expected


def test_words_alone_propose_their_own_concepts_and_no_other_events():
    tire, party, nothing = (
        set(related_concepts(relatedness_to(text_vector(words))))
        for words in ("changing a vehicle tire", "birthday party", "batch seven")
    )
    assert {"changing a wheel", "repairing a car"} <= tire
    assert party & {"birthday party", "graduation", "camping"} == {"birthday party"}
    assert not nothing
