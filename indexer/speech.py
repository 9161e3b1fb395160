"""The speech channel: subtitles where there are any, and Whisper for the speech that they leave out."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from indexer import whisper_model
from indexer.analysis import Word
from indexer.sound import RATE
from indexer.threads import Lane
from indexer.utterances import Window, find_utterances, pack, quietest, subtitled, unpack

BLOCK = 60 * RATE  # how much sound is searched for voices at a time
BATCH, HELD_BACK = 6, 2  # windows; some wait, so that the last batch has enough speech to tell its language

_workers = ThreadPoolExecutor(whisper_model.WORKERS, "speech")


def prepare() -> None:
    """Downloads and converts the model, if this machine lacks it."""
    whisper_model.converted()


class Transcriber:
    """Holds a few minutes of sound at most, however long the video is."""

    def __init__(self, subtitles: Sequence[Word] = ()) -> None:
        self._subtitles, self._subtitled = subtitles, subtitled(subtitles)
        self._unread: list[np.ndarray] = []
        self._unread_count = self._read_count = 0
        self._windows: list[Window] = []
        self._lane = Lane(_workers, whisper_model.WORKERS)
        self._batches: list[Future[list[tuple[Word, str]]]] = []

    def feed(self, samples: np.ndarray) -> None:
        """The next mono samples at 16 kHz, in pieces of any length. Waits while Whisper is behind."""
        self._unread.append(samples)
        self._unread_count += len(samples)
        while self._unread_count > BLOCK:
            unread = np.concatenate(self._unread, dtype=np.float32)
            cut = quietest(unread, BLOCK * 3 // 4, BLOCK)
            self._unread, self._unread_count = [unread[cut:]], len(unread) - cut
            self._read(unread[:cut])

    def finish(self) -> tuple[tuple[Word, ...], str]:
        """The words in order, and the code of the language in which Whisper heard most of them, if it heard any."""
        if self._unread_count:
            self._read(np.concatenate(self._unread, dtype=np.float32))
        if self._windows:
            self._batches.append(self._lane.submit(_hear, self._windows))
        heard = [pair for batch in self._batches for pair in batch.result()]
        languages = Counter(language for _, language in heard)
        words = sorted([*self._subtitles, *(word for word, _ in heard)], key=lambda word: word.start)
        return tuple(words), max(languages, key=languages.__getitem__, default="")

    def _read(self, samples: np.ndarray) -> None:
        for utterance in find_utterances(self._read_count / RATE, samples, self._subtitled):
            pack(self._windows, utterance)
            if len(self._windows) == BATCH + HELD_BACK:
                self._batches.append(self._lane.submit(_hear, self._windows[:BATCH]))
                self._windows = self._windows[BATCH:]
        self._read_count += len(samples)


def _hear(windows: list[Window]) -> list[tuple[Word, str]]:
    from indexer.whisper import transcribe

    heard = transcribe([np.concatenate([utterance.samples for utterance in window]) for window in windows])
    pairs = zip(windows, heard, strict=True)
    return [(unpack(window, word), language) for window, (words, language) in pairs for word in words]
