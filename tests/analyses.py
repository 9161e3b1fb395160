"""Made-up analyses, for tests of detection and all that follows it. They need no video, only the text model.

footage = Footage(seed=1)
footage.video("a kitchen", "a birthday cake with candles", speech="happy birthday", sound=440)
footage.library(40)
"""

from functools import cache

import numpy as np

from detection.search.text import text_vector
from indexer.analysis import CHANNELS, VECTOR_SIZE, Analysis, Descriptors, Media, Phrase, Picture, Word

EVERYDAY = ("a kitchen", "a city street", "a forest", "an office", "a beach", "a cat", "a train", "a bookshelf")
SMALL_TALK = ("well", "today", "look", "really", "nice", "people", "going", "think", "weather", "morning", "thing")
DESCRIPTORS_A_SHOT = 20


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@cache
def look(subject):
    """What the frames of a subject share. A number is a subject that no words describe."""
    if isinstance(subject, str):
        words = text_vector(subject) - np.mean([text_vector(other) for other in EVERYDAY], axis=0)
        return 0.25 * unit(words) + 0.4 * look(int.from_bytes(subject.encode()))
    return unit(np.random.default_rng([1, subject]).normal(size=VECTOR_SIZE))


class Footage:
    """A seeded source of analyses, each with its own fingerprint.

    More `noise` makes subjects harder to tell apart, and more `clarity` makes them fit their names better.
    """

    def __init__(self, seed=0, noise=0.5, clarity=1.0):
        self.random, self.noise, self.clarity = np.random.default_rng(seed), noise, clarity

    def video(self, *subjects, seconds=4.0, speech="", text="", sound=None, motion=None):
        """One shot of `seconds` for each subject; with none, a sound file of that length.

        The words of `speech` are spread evenly, and `text` is on screen during the first shot. `sound` and `motion`
        are numbers that name a texture: one for the whole video, or a list of one a shot.
        """
        count = len(subjects) or 1
        spans = seconds * (np.arange(count)[:, None] + np.array([0.0, 1.0]))
        duration, said = seconds * count, speech.split()
        starts = np.linspace(0, duration, len(said), endpoint=False).tolist()
        return Analysis(
            fingerprint=self.random.bytes(16).hex(),
            media=Media(duration, 640, 360, "25/1") if subjects else Media(duration),
            versions=dict.fromkeys(CHANNELS, 1),
            picture=Picture(spans, spans, spans.mean(axis=1), self._frames(subjects)) if subjects else Picture(),
            motion=self._descriptors(motion, spans),
            sound=self._descriptors(sound, spans),
            speech=tuple(Word(start, start + 0.3, word, 0.9) for start, word in zip(starts, said, strict=True)),
            text=(Phrase(0.0, seconds, text, 0.95, (0.1, 0.8, 0.9, 0.9)),) if text else (),
            language="en" if speech else "",
        )

    def everyday(self, shots):
        """That many subjects, drawn from EVERYDAY."""
        return [EVERYDAY[i] for i in self.random.integers(len(EVERYDAY), size=shots)]

    def small_talk(self, words=8):
        return " ".join(self.random.choice(SMALL_TALK, words))

    def showing(self, *subjects, shots=6, **channels):
        """Everyday shots, with these subjects in a row at a random place among them."""
        others = self.everyday(shots - len(subjects))
        place = self.random.integers(len(others) + 1)
        return self.video(*others[:place], *subjects, *others[place:], **channels)

    def library(self, videos, *subjects, **options):
        return [self.showing(*subjects, **options) for _ in range(videos)]

    def _frames(self, subjects):
        noise = self.noise * unit(self.random.normal(size=(len(subjects), VECTOR_SIZE)))
        looks = np.array([look(subject) * (1 if isinstance(subject, str) else 0.5) for subject in subjects])
        return unit(0.7 * look(2**31) + self.clarity * looks + noise).astype(np.float16)

    def _descriptors(self, textures, spans):
        if textures is None:
            return Descriptors()
        centres = np.array([40 * look(int(texture))[:12] for texture in np.broadcast_to(textures, len(spans))])
        values = centres.repeat(DESCRIPTORS_A_SHOT, axis=0)
        times = np.linspace(0, spans[-1, 1], len(values), endpoint=False)
        return Descriptors(times, (values + self.random.normal(size=values.shape)).astype(np.float16))
