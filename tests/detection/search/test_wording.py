import numpy as np
import pytest

from detection.search import wording
from detection.search.index import Entry, FrameIndex
from detection.search.tokens import KINDS, tokenise
from indexer.analysis import Analysis, Media, Phrase, Word


def said(*timed, confidence=0.9, **others):
    speech = tuple(Word(time, time + 0.3, text, confidence) for time, text in timed)
    return tokenise(Analysis("x", Media(100), speech=speech), **others)


def second_of_two(tokens):
    return FrameIndex.of(
        [Entry(1, 1, tokens=said((0, "red dog happy birthday"))), Entry(2, 1, tokens=tokens)]
    ), np.array([1])


def phrase(tokens, text, **options):
    return wording.find_phrase(*second_of_two(tokens), text, **options)


def best(tokens, **weights):
    return wording.match(*second_of_two(tokens), weights).scores.max(initial=0)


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
    assert phrase(tokens, "happy birthday").times.tolist() == [3]
    assert phrase(tokens, "happy birthday", stemmed=True).times.tolist() == [1, 3]
    assert phrase(tokens, "birthday happy").times.tolist() == []


def test_a_phrase_does_not_run_from_one_passage_into_the_next():
    text = (Phrase(0, 1, "very happy", 1, (0, 0, 1, 1)), Phrase(5, 6, "birthday cake", 1, (0, 0, 1, 1)))
    assert not len(phrase(tokenise(Analysis("x", Media(9), text=text)), "happy birthday").times)


def test_speech_without_spaces_is_found_across_its_words():
    tokens = said((1, "ok"), (2, "生"), (3, "日"), (4, "快"), (5, "乐"))
    assert phrase(tokens, "日快乐").times.tolist() == [3]


@pytest.mark.parametrize("text", ["beach trip 2019", "BeachTrip2019", "img 0042", "mov"])
def test_file_names_are_split_as_people_read_them(text):
    tokens = said(names=["BeachTrip2019.mp4", "IMG_0042.MOV"])
    assert {KINDS[kind] for kind in phrase(tokens, text).kinds} == {"name"}
