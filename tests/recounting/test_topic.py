import pytest

from detection.kit import EventKit
from recounting.speech import speech_observations
from recounting.topic import LOWEST_THRESHOLD, Topic, sound_alike
from tests.recounting.transcripts import spoken


def learn(kit, *arguments):
    return Topic.learn(kit, kit.keywords, *arguments)


def test_only_nouns_and_verbs_with_positive_weights_count():
    learned = {
        "quick": 0.2,
        "whisk": 0.2,
        "egg": 0.1,
        "might": 0.3,
        "fluffi": 0.3,
        "tahini": 0.1,
        "car": -0.2,
        "out": 0.3,
    }
    positives = [spoken("You might quickly whisk out fluffy eggs and tahini in the car.")]
    topic = learn(EventKit("omelette"), learned, positives, [])
    assert topic.weights.keys() == {"whisk", "egg", "tahini", "omelett"}
    assert topic.weights["whisk"] == 0.2
    assert topic.threshold == LOWEST_THRESHOLD


def test_a_word_that_can_be_an_adverb_counts_in_the_events_name():
    assert learn(EventKit("home repairs", "Back at work."), {}, [], []).weights.keys() == {
        "home",
        "repair",
        "work",
    }


def test_the_threshold_rises_above_words_that_other_videos_say_too():
    positives = [spoken("Look. A sandwich.")]
    others = [spoken("Look at that."), spoken("Look here."), spoken("Nothing.")]
    topic = learn(EventKit("lunch"), {"look": 0.08, "sandwich": 0.15}, positives, others)
    found = speech_observations(spoken("Look. My sandwich."), topic.weights, {})
    assert [(each.text, each.importance > topic.threshold) for each in found] == [
        ("My sandwich.", True),
        ("Look.", False),
    ]
    assert topic.threshold > LOWEST_THRESHOLD


def test_an_outlier_is_repaired_by_the_topics_homophone():
    kit = EventKit("baking bread", "Flour, yeast and cheese go into the dough.")
    learned = {"flower": 0.1, "chis": 0.1, "back": 0.1, "oven": 0.1}
    topic = learn(kit, learned, [spoken("Put the flower and chis back in the oven.")], [])
    assert topic.repairs == {"flower": "flour", "chis": "cheese"}


@pytest.mark.parametrize(
    ("event", "repairs"), [("baking bread", {"flower": "flour"}), ("gardening", {"flour": "flower"})]
)
def test_without_a_kit_the_topic_decides_between_two_spellings(event, repairs):
    topic = learn(EventKit(event), {"flower": 0.1, "flour": 0.1}, [spoken("flower flour")], [])
    assert topic.repairs == repairs


@pytest.mark.parametrize(
    "pair", ["stake steak", "meet meat", "break brake", "peddle pedal", "serial cereal", "tire tyre"]
)
def test_homophones_sound_alike(pair):
    assert sound_alike(*pair.split())


@pytest.mark.parametrize("pair", ["back bike", "cook cake", "ball bowl", "bat boat", "dog duck", "生日 快乐"])
def test_shared_consonants_are_not_enough(pair):
    assert not sound_alike(*pair.split())
