import numpy as np
import pytest

from detection.search import wording
from detection.search.tokens import KINDS, tokenise
from indexer.analysis import Analysis, Media, Phrase, Word


def said(*timed, confidence=0.9, **others):
    speech = tuple(Word(time, time + 0.3, text, confidence) for time, text in timed)
    return tokenise(Analysis("x", Media(100), speech=speech), **others)


def best(tokens, **weights):
    return wording.match(tokens, np.zeros(len(tokens), int), weights).scores.max(initial=0)


def test_all_the_words_together_beat_some_of_them():
    assert best(said((1, "Dogs,")), dog=1) == pytest.approx(0.7)
    assert best(said((1, "red"), (2, "dog")), red=1, dog=1) == pytest.approx(1 - 0.3 ** np.sqrt(2))
    assert best(said((1, "dog")), red=1, dog=1) == pytest.approx(0.7 / 8)
    assert best(said((1, "cat")), dog=1) == 0


def test_words_count_together_only_when_close_wherever_the_windows_fall():
    for start in range(0, 40, 3):
        assert best(said((start, "red"), (start + 14, "dog")), red=1, dog=1) > 0.8
        assert best(said((start, "red"), (start + 31, "dog")), red=1, dog=1) < 0.1


def test_a_rare_word_carries_a_common_one_and_a_doubtful_word_counts_less():
    weights = {"zebra": wording.rarity(1, 1000), "video": wording.rarity(900, 1000)}
    assert best(said((1, "zebra")), **weights) > 0.5 > best(said((1, "video")), **weights)
    assert best(said((1, "dog"), confidence=0.25), dog=1) == pytest.approx(0.7 / 8)


def test_a_phrase_is_the_very_words_in_a_row():
    tokens = said((1, "Happy"), (2, "birthdays,"), (3, "happy"), (4, "Birthday!"))
    assert wording.find_phrase(tokens, "happy birthday").tolist() == [2]
    assert wording.find_phrase(tokens, "happy birthday", stemmed=True).tolist() == [0, 2]
    assert wording.find_phrase(tokens, "birthday happy").tolist() == []


def test_a_phrase_does_not_run_from_one_passage_into_the_next():
    text = (Phrase(0, 1, "very happy", 1, (0, 0, 1, 1)), Phrase(5, 6, "birthday cake", 1, (0, 0, 1, 1)))
    assert not len(wording.find_phrase(tokenise(Analysis("x", Media(9), text=text)), "happy birthday"))


def test_speech_without_spaces_is_found_across_its_words():
    tokens = said((1, "ok"), (2, "生"), (3, "日"), (4, "快"), (5, "乐"))
    assert tokens["time"][wording.find_phrase(tokens, "日快乐")].tolist() == [3]


@pytest.mark.parametrize("phrase", ["beach trip 2019", "BeachTrip2019", "img 0042", "mov"])
def test_file_names_are_split_as_people_read_them(phrase):
    tokens = said(names=["BeachTrip2019.mp4", "IMG_0042.MOV"])
    assert {KINDS[kind] for kind in tokens["kind"][wording.find_phrase(tokens, phrase)]} == {"name"}
