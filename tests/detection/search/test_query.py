import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.search.query import MAX_LENGTH, MAX_PARTS, Query, parse
from indexer.errors import RecountError
from indexer.terms import words


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        ("", Query()),
        ("  a \t dog\n", Query(("a dog",))),
        ('cake "happy  birthday"', Query(("cake happy birthday",), ("happy birthday",))),
        ("\u201chappy birthday\u201d", Query(("happy birthday",), ("happy birthday",))),
        ('beach -dog -"ice cream"', Query(("beach",), (), ("dog", "ice cream"))),
        ("-dog", Query(excluded=("dog",))),
        ("a well-known face at -5 degrees - cold", Query(("a well-known face at -5 degrees - cold",))),
        ('a 12" record', Query(("a 12 record",))),
        ('"" "?" dog', Query(("? dog",))),
        ("a dog THEN a cat", Query(("a dog", "a cat"))),
        ("a dog, then a cat, and then a bird", Query(("a dog", "a cat", "a bird"))),
        ("then a dog then", Query(("then a dog then",))),
        ('"now and then" clip', Query(("now and then clip",), ("now and then",))),
        ("dog OR cat* NEAR(x)", Query(("dog OR cat* NEAR(x)",))),
    ],
)
def test_parse(typed, query):
    assert parse(typed) == query


@pytest.mark.parametrize(
    ("typed", "message"),
    [("a" * (MAX_LENGTH + 1), "limit is 1,000"), (" then ".join("x" * (MAX_PARTS + 1)), "at most 8")],
    ids=["long", "many steps"],
)
def test_limits(typed, message):
    with pytest.raises(RecountError, match=message):
        parse(typed)


word = st.text("abcé猫", min_size=1, max_size=4)
some_words = st.lists(word, min_size=1, max_size=3).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(some_words, min_size=1, max_size=3), some_words, st.lists(some_words, max_size=3, unique=True))
def test_a_query_written_out_parses_back(steps, phrase, excluded):
    typed = " ".join([*(f'-"{text}"' for text in excluded), " then ".join(steps), f'"{phrase}"'])
    assert parse(typed) == Query((*steps[:-1], f"{steps[-1]} {phrase}"), (phrase,), tuple(excluded))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from(['"', "-", " ", " then ", ",", "\0", "\udc80", "dog"]) | st.text(max_size=2), max_size=8)
)
def test_any_text_parses_to_clean_parts(pieces):
    query = parse("".join(pieces))
    for part in (*query.steps, *query.phrases, *query.excluded):
        assert part == " ".join(part.split()) != ""
        assert not {'"', "\0", "\udc80"} & set(part)
    assert all(map(words, query.phrases + query.excluded))
