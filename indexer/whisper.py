"""Whisper on a batch of windows: one encoder pass each serves language detection, decoding and word alignment."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from ctranslate2 import StorageView
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from indexer import terms, whisper_model
from indexer.analysis import Word
from indexer.sound import RATE

STEP = 320  # samples for each position of the encoder
FULL = 30 * RATE  # the only length that Whisper was trained on
TRAILING_SILENCE, SHORTEST = 3 * RATE, 10 * RATE  # with less, the decoder often fails to see that the speech has ended
TOKENS_A_SECOND = 7.5  # Whisper's own limit: 224 in 30 seconds
# OpenAI's tests of a failed decoding: a text that compresses this well is a loop, and one this unlikely is a guess.
LOOP_RATIO, LEAST_LOG_PROBABILITY, NO_SPEECH = 2.4, -1.0, 0.6
OWN_LANGUAGE, OWN_LANGUAGE_SAMPLES = 0.8, 3 * RATE  # what it takes for a window to differ from its neighbours
LANGUAGE_STEP = 3  # every third position tells the language as well as all do
LONGEST_WORD = 1.5  # seconds; alignment gives a word the pause before it


class Heard(NamedTuple):
    words: list[Word]  # on the window's own clock
    language: str


class _Decoding(NamedTuple):
    words: list[Word]
    stuck: bool


def transcribe(windows: Sequence[np.ndarray]) -> list[Heard]:
    """Windows of up to 30 s. Decoding reads all the weights for each token, so a batch costs little more than one."""
    shortest = SHORTEST if whisper_model.size() == whisper_model.DEFAULT else FULL  # tried on that size alone
    encoded = _stack([_encode(window, max(len(window) + TRAILING_SILENCE, shortest)) for window in windows])
    languages = _languages(encoded, windows)
    heard = {}
    for language in set(languages):
        rows = [row for row, spoken in enumerate(languages) if spoken == language]
        for row, decoding in zip(rows, _decode(encoded[rows], [windows[row] for row in rows], language), strict=True):
            if decoding.stuck:
                (decoding,) = _decode(_encode(windows[row], FULL), [windows[row]], language, no_repeat_ngram_size=6)
            heard[row] = Heard(decoding.words, language)
    return [heard[row] for row in range(len(windows))]


def _encode(samples: np.ndarray, padded: int) -> np.ndarray:
    """(1, about padded / STEP, width)."""
    network = whisper_model.loaded().network
    # Whole seconds, since buffers of ever new sizes leave the heap full of holes.
    samples = np.pad(samples, (0, min(round(padded / RATE) * RATE, FULL) - len(samples)))
    mel = np.ascontiguousarray(FeatureExtractor(network.n_mels)(samples, padding=0)[None], np.float32)
    return np.array(network.encode(StorageView.from_array(mel), to_cpu=True))


def _stack(encodings: Sequence[np.ndarray]) -> np.ndarray:
    """Fills out the shorter ones by repeating their last second, which is silence, and need not be encoded again."""
    longest, second = max(encoded.shape[1] for encoded in encodings), RATE // STEP
    return np.stack(
        [np.vstack([rows, np.resize(rows[-second:], (longest - len(rows), rows.shape[1]))]) for (rows,) in encodings]
    )


def _languages(encoded: np.ndarray, windows: Sequence[np.ndarray]) -> list[str]:
    """Each window's language: its own where that is clear, or else the batch's."""
    sample = np.ascontiguousarray(encoded[:, ::LANGUAGE_STEP])
    rankings = whisper_model.loaded().network.detect_language(StorageView.from_array(sample))
    votes: Counter[str] = Counter()
    for window, ranking in zip(windows, rankings, strict=True):
        votes.update({token: len(window) * probability for token, probability in ranking})
    ((common, _),) = votes.most_common(1)
    return [
        (token if probability >= OWN_LANGUAGE and len(window) >= OWN_LANGUAGE_SAMPLES else common).strip("<|>")
        for window, ((token, probability), *_) in zip(windows, rankings, strict=True)
    ]


def _decode(encoded: np.ndarray, windows: Sequence[np.ndarray], language: str, **options: int) -> list[_Decoding]:
    network, vocabulary = whisper_model.loaded()
    tokeniser = Tokenizer(vocabulary, multilingual=True, task="transcribe", language=language)
    limit = int(TOKENS_A_SECOND * encoded.shape[1] * STEP / RATE)
    results = network.generate(
        StorageView.from_array(encoded),
        [[*tokeniser.sot_sequence, tokeniser.no_timestamps]] * len(windows),
        beam_size=1,
        max_length=2 * limit,  # half of it is kept for a prompt
        return_scores=True,
        return_no_speech_prob=True,
        **options,
    )
    decodings = []
    for features, window, result in zip(encoded, windows, results, strict=True):
        tokens = [token for token in result.sequences_ids[0] if token < tokeniser.eot]
        text = tokeniser.decode(tokens)
        loops = len(text.encode()) > LOOP_RATIO * len(zlib.compress(text.encode()))
        said = terms.words(text)
        chant = len(said) > 4 * len(set(said))  # "oh oh oh oh oh" is what it makes of a cry or a hum
        words = []
        if said and not loops and not chant and result.scores[0] > LEAST_LOG_PROBABILITY:
            # One at a time, since alignment keeps every attention map, and a batch of them only costs memory.
            heard = StorageView.from_array(features[None, : (len(window) + TRAILING_SILENCE) // STEP])
            (alignment,) = network.align(heard, tokeniser.sot_sequence, [tokens], 2 * len(window) // STEP)
            words = _words(tokeniser, tokens, alignment.alignments, alignment.text_token_probs)
        stuck = (loops or len(tokens) >= limit) and result.no_speech_prob <= NO_SPEECH
        decodings.append(_Decoding(words, stuck))
    return decodings


def _words(tokeniser: Tokenizer, tokens: list[int], path: list[tuple[int, int]], chances: list[float]) -> list[Word]:
    """`path` pairs tokens with encoder positions. A word's confidence is the mean probability of its tokens."""
    steps, positions = np.array(path).T
    times = positions[np.searchsorted(steps, np.arange(len(tokens) + 1)).clip(max=len(path) - 1)] * STEP / RATE
    words: list[Word] = []
    first, opening = 0, ""
    for piece, ids in zip(*tokeniser.split_to_word_tokens(tokens), strict=True):
        text, last = piece.strip(), first + len(ids)
        start, end = max(times[first], times[last] - LONGEST_WORD), times[last]
        spoken = any(map(str.isalnum, text))
        if words and piece == text and (not spoken or text[0].isascii()):  # punctuation, or the ".5" of "3.5"
            words[-1] = words[-1]._replace(text=words[-1].text + text, end=float(end) if spoken else words[-1].end)
        elif spoken:
            words.append(Word(float(start), float(end), opening + text, round(float(np.mean(chances[first:last])), 3)))
            opening = ""
        else:
            opening += text.strip("-")  # a dash marks a new speaker
        first = last
    return words
