"""Observations, and their merge into one recounting (ISOMER 4.1.4)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from indexer.analysis import Box

Type = Literal["visual", "speech", "text", "sound"]

MOST_OF_A_TYPE = 4
"""ISOMER found that four observations from one source are nearly always complete evidence."""
CONVINCING = 0.5
"""Scores are probabilities, so evidence counts once it is more likely right than wrong."""
SUMMARY_ITEMS = 4
"""More names than this from one source no longer read as a sentence."""


@dataclass(frozen=True)
class Observation:
    """One piece of evidence. `importance` is how much it says for the event, `confidence` how sure its text is."""

    type: Type
    start: float
    end: float
    text: str
    importance: float
    confidence: float
    time: float  # of the thumbnail
    box: Box | None = None
    names: tuple[str, ...] = ()  # of a visual observation: what its text lists
    concepts: tuple[str, ...] = ()  # the concept behind each of those names, before mapping
    highlights: tuple[tuple[int, int], ...] = ()  # the slices of `text` that matched, in order
    heard: str = ""  # what the recogniser wrote, where a homophone was repaired
    verdict: bool | None = None  # whether somebody has marked it right

    @property
    def parts(self) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is highlighted, so that pages need no markup in it."""
        edges = [0, *(edge for highlight in self.highlights for edge in highlight), len(self.text)]
        pieces = [(self.text[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1)]
        return [piece for piece in pieces if piece[0]]

    @property
    def keywords(self) -> list[str]:
        """The highlighted words or, where there are none, the whole text."""
        return [self.text[start:end] for start, end in self.highlights] or [self.text]


@dataclass(frozen=True)
class Recounting:
    """The convincing observations in time order. Where there are none, `closest` is the one that came nearest."""

    observations: tuple[Observation, ...] = ()
    closest: Observation | None = None

    @classmethod
    def merge(cls, convincing: Iterable[Observation], weak: Iterable[Observation] = ()) -> "Recounting":
        observations = tuple(sorted(convincing, key=lambda each: (each.start, each.end)))
        return cls(observations, None if observations else max(weak, key=lambda each: each.importance, default=None))

    @property
    def best(self) -> tuple[Observation, ...]:
        """The best evidence there is, convincing or not."""
        return (self.closest,) if self.closest else self.observations

    @property
    def summary(self) -> str:
        """One sentence, made only from the observations."""
        strongest = sorted(self.observations, key=lambda each: -each.importance)
        seen = [name for each in strongest for name in each.names]
        said, written = (
            [f"“{word}”" for each in strongest if each.type == type for word in each.keywords]
            for type in ("speech", "text")
        )
        types = {each.type for each in strongest}
        clauses = [
            "visual" in types and (f"the picture shows {_listed(seen)}" if seen else "the picture matches"),
            said and f"somebody says {_listed(said)}",
            written and f"the screen reads {_listed(written)}",
            "sound" in types and "it sounds like the examples",
        ]
        sentence = "; ".join(clause for clause in clauses if clause) or "nothing in this video is convincing evidence"
        return f"{sentence[0].upper()}{sentence[1:]}."


def _listed(items: Sequence[str]) -> str:
    *rest, last = list({item.casefold(): item for item in items}.values())[:SUMMARY_ITEMS]
    return f"{', '.join(rest)} and {last}" if rest else last


def joined_highlights(text: str, slices: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """Slices of `text` in order, as one where only space parts them."""
    joined: list[tuple[int, int]] = []
    for start, end in slices:
        adjoins = joined and not text[joined[-1][1] : start].strip()
        joined.append((joined.pop()[0] if adjoins else start, end))
    return tuple(joined)


def importance_of(margin: float) -> float:
    """A sum of word weights as a share: a half at half of an SVM's margin, and three quarters at all of it."""
    return 1 - 4**-margin


def nearest_frame_time(times: np.ndarray, time: float) -> float:
    """The closest of the indexed frames' times, whose thumbnails need no decoding. A sound file has none."""
    return float(times[np.abs(times - time).argmin()]) if len(times) else time
