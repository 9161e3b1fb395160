import math
from dataclasses import replace

import pytest

from indexer.analysis import Analysis, Media, Word
from indexer.terms import stems
from recounting.speech import speech_observations
from tests.recounting.transcripts import spoken


def test_importance_follows_equation_3_and_the_clearest_second_is_shown():
    analysis = spoken("Is there cheese? We need more. Put the cheese, then bread on top.", unclear=[2])
    (said,) = speech_observations(analysis, {"chees": 0.1}, {})
    assert said.importance == pytest.approx(1 - 4 ** -(0.1 * math.log(1 + 10000 * (0.4 + 0.9))))
    assert (said.start, said.end, said.confidence) == pytest.approx((3.7, 4.7, 0.9))
    assert said.parts == [("Put the ", False), ("cheese", True), (", then bread on top.", False)]


def test_words_said_together_make_one_observation():
    analysis = spoken("I like cake. Here is your birthday cake and a card. What a birthday!")
    (said,) = speech_observations(analysis, {"cake": 0.05, "birthday": 0.05, "card": 0.01}, {})
    assert said.keywords == ["birthday cake", "card"]
    assert (said.start, said.end) == pytest.approx((3.0, 5.4))


def test_the_four_weightiest_words_are_kept():
    weights = {"red": 0.01, "green": 0.05, "blue": 0.02, "pink": 0.04, "grey": 0.03}
    found = speech_observations(spoken("Red. Green. Blue. Pink. Grey."), weights, {})
    assert [each.text for each in found] == ["Green.", "Pink.", "Grey.", "Blue."]


def test_repeats_are_shown_on_request():
    found = speech_observations(spoken("A dog. No cat. Two dogs."), {"dog": 0.1}, {}, repeats=True)
    assert [each.text for each in found] == ["A dog.", "Two dogs."]


def test_a_repair_shows_what_was_heard_too():
    (said,) = speech_observations(spoken('Sift the "flower."'), {"flower": 0.1}, {"flower": "flour"})
    assert (said.text, said.keywords, said.heard) == ('Sift the "flour."', ["flour"], "flower")


def test_a_sentence_without_punctuation_ends_at_a_pause_or_after_a_few_words():
    analysis = spoken("la " * 20 + "dog barks later")
    paused = replace(analysis, speech=(*analysis.speech[:-1], Word(15, 15.4, "later", 0.9)))
    assert speech_observations(paused, {"dog": 0.1}, {})[0].text == "la " * 12 + "dog barks"


def test_the_window_stays_inside_the_video():
    first, last = speech_observations(spoken("Dog. A cat.", duration=1.4), {"dog": 0.2, "cat": 0.1}, {})
    assert (first.start, first.end, last.start, last.end) == pytest.approx((0, 1, 0.4, 1.4))


def test_a_term_is_found_across_the_words_of_a_script_without_spaces():
    words = tuple(Word(n / 4, n / 4 + 0.25, character, 0.9) for n, character in enumerate("祝你生日快乐"))
    (said,) = speech_observations(Analysis("", Media(3), speech=words), dict.fromkeys(stems("生日"), 0.1), {})
    assert said.parts == [("祝你", False), ("生日", True), ("快乐", False)]
