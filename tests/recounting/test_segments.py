import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.analysis import VECTOR_SIZE, Picture
from recounting.segments import LENGTH, LONGEST, STEP, informative_spans, log_odds_of, pool, segments


def tiling(edges):
    return np.column_stack([edges[:-1], edges[1:]]).astype(float)


def picture(cuts, pieces=None, views=None):
    """Frames in the middle of their pieces. Those with the same number in `views` look the same."""
    pieces = tiling(cuts if pieces is None else pieces)
    views = range(len(pieces)) if views is None else views
    return Picture(tiling(cuts), pieces, pieces.mean(axis=1), np.eye(VECTOR_SIZE, dtype=np.float16)[list(views)])


def found(shown, scores):
    return [(round(span.start, 2), round(span.end, 2)) for span in informative_spans(shown, log_odds_of(scores))]


def test_segments_have_the_papers_length_and_step_and_stop_at_cuts():
    expected = [(0, 2), (2, 5.33), (3.67, 7), (5.33, 8.67), (6.67, 10)]
    assert segments(tiling([0, 2, 10])) == pytest.approx(np.array(expected), abs=0.01)


def test_pooling_weighs_each_frame_by_its_time_in_the_span():
    pooled = pool(np.array([1.0, 0.0, 0.5]), tiling([0, 1, 4, 6]), np.array([[0, 4], [3, 6], [4.5, 5]]))
    assert pooled == pytest.approx([0.25, 1 / 3, 0.5])


def test_one_good_shot_gives_one_span_trimmed_to_it():
    assert found(picture([0, 5, 7, 12]), [0.1, 0.9, 0.2]) == [(5, 7)]


def test_overlapping_segments_merge():
    assert found(picture([0, 3, 7, 9], pieces=[0, 3, 5, 7, 9]), [0.1, 0.9, 0.8, 0.1]) == [(3, 7)]


def test_a_view_that_comes_back_is_shown_once():
    assert found(picture([0, 2, 4, 6, 8], views=[0, 1, 0, 2]), [0.8, 0.1, 0.9, 0.7]) == [(4, 6), (6, 8)]


def test_only_the_best_four_are_kept():
    assert found(picture(range(7)), [0.6, 0.9, 0.55, 0.8, 0.7, 0.95]) == [(5, 6), (1, 2), (3, 4), (4, 5)]


def test_a_look_alike_is_left_out_beside_sure_evidence():
    assert found(picture([0, 2, 4, 6]), [0.7, 0.995, 0.95]) == [(2, 4), (4, 6)]


def test_with_nothing_convincing_the_best_span_alone_is_given():
    assert found(picture([0, 2, 4, 6]), [0.2, 0.4, 0.3]) == [(2, 4)]


def test_a_sound_file_has_no_spans():
    assert found(Picture(), []) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(0.04, 12), st.floats(0, 1), st.booleans()), min_size=1, max_size=30))
def test_spans_are_short_disjoint_inside_a_shot_and_hold_their_frame(pieces):
    lengths, scores, cuts = map(np.array, zip(*pieces, strict=True))
    edges = np.append(0, lengths.cumsum())
    shown = picture(edges[np.concatenate([[True], cuts[:-1], [True]])], edges)
    every = segments(shown.shots)
    assert (np.diff(every) <= LENGTH + 1e-9).all()
    assert (every[1:, 0] <= every[:-1, 1] + 1e-9).all()
    assert (np.diff(every[:, 0]) <= max(STEP, LENGTH) + 1e-5).all()

    spans = sorted(informative_spans(shown, log_odds_of(scores)))
    assert 1 <= len(spans) <= 4
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        assert span.start <= shown.times[span.frame] <= span.end <= span.start + LONGEST + 1e-5
        assert ((shown.shots[:, 0] <= span.start) & (span.end <= shown.shots[:, 1])).any()
        assert following is None or span.end <= following.start
