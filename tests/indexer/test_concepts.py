from collections import Counter

import numpy as np
import pytest

from indexer.concepts import concept_scores, concept_vectors, vocabulary
from indexer.siglip import embed_frame
from tests.media import draw


def test_the_vocabulary_is_broad_typed_and_without_repeats():
    concepts = vocabulary()
    assert len({concept.name.casefold() for concept in concepts}) == len(concepts) >= 1500
    kinds = Counter(concept.kind for concept in concepts)
    assert set(kinds) == {"object", "scene", "action"}
    assert min(kinds.values()) > 200
    assert all(name and general and name == name.strip() for name, _, general in concepts)
    assert np.linalg.norm(concept_vectors(), axis=1) == pytest.approx(np.ones(len(concepts)), abs=1e-3)


def test_a_frame_scores_high_for_what_it_shows_whatever_else_is_scored():
    shown = ["snowman", "sailing boat", "house"]
    vectors = np.array([embed_frame(draw(name)) for name in ("snowman", "sailboat", "house")])
    scores, names = concept_scores(vectors), [concept.name for concept in vocabulary()]
    own = scores[:, [names.index(name) for name in shown]]
    assert own.diagonal().min() > 0.3
    assert own[~np.eye(3, dtype=bool)].max() < 0.1
    assert 0 <= scores.min() < scores.max() <= 1
    np.testing.assert_allclose(concept_scores(vectors[1:2]), scores[1:2], atol=1e-4)


def test_a_sound_file_has_no_rows():
    assert concept_scores(np.empty((0, 768))).shape == (0, len(vocabulary()))
