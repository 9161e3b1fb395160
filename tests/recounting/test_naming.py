import numpy as np
import pytest

from detection.vocabulary import concept_names
from recounting import Curation
from recounting.naming import present, select


def by_concept(values, rest=0.0):
    return np.array([values.get(name, rest) for name in concept_names()])


def named(shares, weights=None, whitelist=None):
    response = np.sqrt(by_concept(shares))
    return [name.shown for name in select(present(response), by_concept(weights or {}, 1) * response, whitelist)]


def test_a_clear_concept_keeps_its_own_name():
    assert named({"dog": 0.8, "cat": 0.1}) == ["dog"]


def test_rivals_give_way_to_their_general_name():
    (name,) = present(np.sqrt(by_concept({"wolf": 0.3, "dog": 0.25, "fox": 0.25})))
    assert (name.shown, name.confidence) == ("animal", pytest.approx(0.8))


def test_a_concept_that_is_not_in_the_picture_is_not_named_however_the_event_favours_it():
    assert named({"kitchen": 0.9, "birthday cake": 0.02}, {"birthday cake": 1000}, {"birthday cake": True}) == [
        "kitchen"
    ]


def test_at_most_two_objects_are_named_by_weight_times_response():
    shares = {"dog": 0.34, "car": 0.33, "sofa": 0.33}
    assert named(shares, {"dog": -1, "car": 2, "sofa": 3}) == ["sofa", "car"]


def test_one_action_and_one_scene_are_named():
    assert named({"running": 0.35, "swimming": 0.3, "beach": 0.35}) == ["running", "beach"]
    assert named({"running": 0.35, "forest": 0.3, "beach": 0.35}) == ["running", "beach"]


@pytest.mark.parametrize(
    ("whitelist", "expected"),
    [({"beach": True}, ["beach"]), ({}, ["dog"]), ({"dog": False}, ["beach"]), ({"dog": False, "beach": False}, [])],
)
def test_the_whitelist_filters_and_a_ban_is_absolute(whitelist, expected):
    assert named({"dog": 0.6, "beach": 0.4}, whitelist=whitelist) == expected


def test_editors_overrule_verdicts_and_verdicts_overrule_training():
    curation = Curation(allowed={"cat": True, "car": False}, votes={"cat": -5, "dog": -1, "sofa": -2, "beach": 1})
    expected = {"dog": True, "sofa": False, "car": False, "cat": True, "beach": True}
    assert curation.rulings(["dog", "sofa", "car"]) == expected
