"""The scan that large libraries use, against exact products."""

import numpy as np
import pytest

from detection.search import codes, index
from detection.search.index import FORGOTTEN, Entry, FrameIndex
from detection.search.probe import text_probe
from detection.search.query import parse
from detection.search.ranking import Ranking, Wanted
from indexer.analysis import Picture
from tests.analyses import Footage


@pytest.fixture(scope="module")
def frames():
    """Two blocks of frames, added in two goes, with sound files and a forgotten video among them."""
    footage = Footage(seed=5)
    shots = [0, 300, *footage.random.integers(20, size=900), 0]
    entries = [Entry(n, 1, picture=footage.video(*footage.everyday(count)).picture) for n, count in enumerate(shots)]
    entries[7:30:4] = [entry._replace(picture=footage.showing("a violin").picture) for entry in entries[7:30:4]]
    first = FrameIndex.of(entries[:500])
    more = first.new_rows([*entries[500:], Entry(7, FORGOTTEN)])
    return FrameIndex({name: np.concatenate([old, more[name]]) for name, old in first.tables.items()})


@pytest.mark.parametrize("threads", [1, 3])
def test_estimates_are_close_and_peaks_are_their_maxima(frames, monkeypatch, threads):
    probe = text_probe("a cat")
    exact = probe.estimate(frames)
    monkeypatch.setattr(index, "EXACT_FRAMES", 0)
    monkeypatch.setattr(codes, "THREADS", threads)

    rough = probe.estimate(frames)

    assert len(frames.tables["centres"]) == 2
    errors = rough.frames - exact.frames
    assert 0 < errors.std() < 1
    assert abs(errors.mean()) < 0.2
    np.testing.assert_allclose(exact.frames, probe.log_odds(frames, np.arange(len(errors))), atol=1e-4)
    for estimates in (exact, rough):
        peaks = [estimates.frames[frames.rows(place)].max(initial=-np.inf) for place in range(len(frames.ids))]
        np.testing.assert_array_equal(estimates.peaks, peaks)


@pytest.mark.parametrize("text", ["a violin", "a violin -train", "a violin then a forest"])
def test_the_hits_are_those_of_an_exact_scan(frames, monkeypatch, text):
    def hits():
        ranking = Ranking(frames, Wanted(parse(text), depth=50), np.empty(0, int), np.ones(len(frames.ids), bool))
        return frames.ids[ranking.places[ranking.scores >= 0.7]].tolist()

    exact = hits()
    monkeypatch.setattr(index, "EXACT_FRAMES", 0)
    assert hits() == exact != []
    assert set(exact) <= set(range(11, 30, 4))


def test_one_moment_in_a_long_video_is_a_hit():
    footage = Footage(seed=2)
    long = footage.showing("a violin", shots=2000).picture
    frames = FrameIndex.of([Entry(1, 1, picture=long), Entry(2, 1, picture=Picture())])
    ranking = Ranking(frames, Wanted(parse("a violin")), np.arange(2), np.ones(2, bool))
    assert (ranking.scores >= 0.5).tolist() == [True, False]
    assert (ranking.frame_scores(0) >= 0.5).sum() == 1
