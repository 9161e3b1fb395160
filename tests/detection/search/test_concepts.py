import numpy as np

from detection.search import concepts
from detection.search.index import Entry, FrameIndex
from detection.search.probe import text_probe
from detection.search.query import parse
from detection.search.ranking import excluded
from indexer.analysis import Picture
from indexer.siglip import embed_frame
from tests.media import draw


def drawn(*names):
    pictures = [Picture(times=np.zeros(1), vectors=embed_frame(draw(name))[None]) for name in names]
    return FrameIndex.of([Entry(n, 1, picture=picture) for n, picture in enumerate(pictures)])


def test_the_cases_of_a_text_have_all_its_words_or_are_of_its_kind():
    assert {"kitchen", "cooking in a kitchen"} <= set(concepts.cases_of("the kitchens"))
    assert {"man", "woman"} <= set(concepts.cases_of("a person"))
    assert concepts.cases_of("a penguin in a kitchen") == concepts.cases_of("the") == []


def test_a_broad_word_is_shown_by_its_narrower_concepts():
    assert concepts.shown(drawn("sailboat", "house"), np.arange(2), "boat").tolist() == [True, False]


def test_a_picture_is_not_excluded_for_what_it_only_suggests():
    index, places, sought = drawn("sailboat", "car"), np.arange(2), text_probe("a sailboat")
    assert excluded(index, parse("-regatta"), places).tolist() == [True, False]
    assert excluded(index, parse("-regatta"), places, sought).tolist() == [False, False]
    assert excluded(index, parse("-car"), places, sought).tolist() == [False, True]
