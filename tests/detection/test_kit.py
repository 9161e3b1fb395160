from detection.guide import Guide
from detection.kit import MAX_KEYWORDS, MAX_PASSAGES, PASSAGE_WORDS, EventKit
from detection.search.text import text_vector
from tests.analyses import unit

KIT = """Event name: Sheep shearing

Definition: A shearer takes the fleece off a
sheep.

Evidential description:

 scene: barn, pen

 objects/people: clippers, fleece

 audio: bleating
"""


def test_passages_are_the_visible_parts_without_headings():
    assert sorted(EventKit("shearing", KIT).passages) == [
        "A shearer takes the fleece off a sheep.",
        "Sheep shearing",
        "barn, pen",
        "clippers, fleece",
    ]


def test_markdown_headings_are_headings_and_an_abbreviation_ends_no_sentence():
    kit = EventKit("shearing", "## Scene: a shed, e.g. a barn\n- **Audio:** bleating")
    assert kit.passages == ["a shed, e.g. a barn"]


def test_the_name_weighs_most_then_repeated_words_and_headings_not_at_all():
    keywords = EventKit("Shearing the flock", KIT).keywords
    assert keywords["shear"] == keywords["flock"] == 1
    assert 1 > keywords["fleec"] > keywords["bleat"] > 0
    assert not {"the", "definit", "scene", "audio"} & keywords.keys()


def test_a_verb_that_everybody_says_is_no_keyword_unless_it_is_the_whole_name():
    assert EventKit("Making a sandwich", "They take bread and make it.").keywords.keys() == {"sandwich", "bread"}
    assert EventKit("Giving").keywords == {"give": 1}


def test_a_kit_of_any_length_costs_a_bounded_amount_and_its_end_counts():
    filler = " ".join(str(number % 51) for number in range(10_000))
    kit = EventKit("shearing", f"{filler}. Shearing a fleece.")
    assert "Shearing a fleece." in kit.passages
    assert len(kit.passages) == MAX_PASSAGES
    assert max(len(passage.split()) for passage in kit.passages) == PASSAGE_WORDS
    assert len(kit.keywords) <= MAX_KEYWORDS + 1


def test_a_description_moves_the_vector_towards_what_it_describes():
    bare, described = (unit(Guide.of(EventKit("Event 12", text), []).probe.vector) for text in ("", KIT))
    sheep = text_vector("a sheep in a barn")
    assert described @ sheep > bare @ sheep + 0.02


def test_a_word_that_the_whole_library_says_weighs_little():
    kit, chatter = EventKit("shearing", "clippers and fleece"), [{"clipper", "weather"}] * 100 + [set()] * 1000
    assert kit.keywords["clipper"] > kit.keywords["fleec"]
    assert kit.profile(chatter)["clipper"] < kit.profile(chatter)["fleec"] / 10
