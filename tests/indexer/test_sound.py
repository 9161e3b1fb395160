import numpy as np
import pytest
import scipy.fft
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import sound
from indexer.sound import RATE, SoundSampler

NOISE = np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)


def sample(*pieces):
    sampler = SoundSampler()
    for piece in pieces:
        sampler.feed(piece)
    return sampler.finish()


def textbook_mfccs(frame):
    power = np.abs(scipy.fft.rfft(frame * np.hamming(400), 512)) ** 2
    hertz = np.arange(257) * RATE / 512
    edges = 700 * (10 ** (np.linspace(0, 2595 * np.log10(1 + 8000 / 700), 42) / 2595) - 1)
    bands = [
        power @ np.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).clip(0)
        for low, peak, high in zip(edges, edges[1:], edges[2:], strict=False)
    ]
    return scipy.fft.dct(np.log(bands))[:13] / np.sqrt(80)


def test_descriptors_are_mfccs_and_their_two_differences():
    def slopes(rows):
        return [(rows[t + 1] - rows[t - 1] + 2 * (rows[t + 2] - rows[t - 2])) / 10 for t in range(2, len(rows) - 2)]

    cepstra = [textbook_mfccs(NOISE[160 * frame :][:400]) for frame in range(9)]
    found = sample(NOISE)
    assert found.values[0] == pytest.approx([*cepstra[4], *slopes(cepstra)[2], *slopes(slopes(cepstra))[0]], abs=0.01)
    assert found.times[:2] == pytest.approx([0.0525, 0.1025])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, len(NOISE)), max_size=8))
def test_how_the_sound_arrives_changes_nothing(cuts):
    whole, pieced = sample(NOISE), sample(*np.split(NOISE, sorted(cuts)))
    np.testing.assert_array_equal(pieced.times, whole.times)
    np.testing.assert_allclose(pieced.values, whole.values, atol=0.01)


def test_an_hour_gives_a_bounded_sample_from_all_of_it():
    found = sample(*[NOISE] * 1800)
    assert sound.LIMIT / 2 < len(found.times) <= sound.LIMIT
    assert np.diff([0, *found.times, 3600]).max() < 4


def test_silence_gives_no_descriptors():
    found = sample(np.zeros(3 * RATE), NOISE, np.full(RATE, 0.5))
    assert 2.9 < found.times.min() < found.times.max() < 5.1
    assert np.isfinite(found.values).all()
    assert sample().values.shape == sample(NOISE[:100]).values.shape == (0, 39)
