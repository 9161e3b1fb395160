import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import terms


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don\u2019t STOP_me, 3.5!", ["don't", "stop", "me", "3", "5"]),
        ("Cafe\u0301 Straße \ufb01sh \uff21\uff22", ["cafe", "strasse", "fish", "ab"]),
        ("生日快乐 ok 猫", ["生日", "日快", "快乐", "ok", "猫"]),
        ("생일 축하", ["생일", "축하"]),
        ("जन्मदिन मुबारक", ["जन्मदिन", "मुबारक"]),
        ("🎂 --", []),
    ],
)
def test_words(text, words):
    assert terms.words(text) == words


def test_stems_match_across_inflections_and_content_leaves_out_small_words():
    assert terms.stems("The dogs were running") == ["the", "dog", "were", "run"]
    assert terms.content_stems("It's the dog's run") == ["dog", "run"]


def test_spoken_words_are_joined_as_their_script_joins_them():
    assert terms.join(["生", "日", "快乐。", "你", "and", "me"]) == "生日快乐。你 and me"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(st.characters()))
def test_any_text_gives_words_with_one_stem_each(text):
    words = terms.words(text)
    assert len(terms.stems(text)) == len(words)
    assert all(word.split() == [word] and word.encode() for word in words)
