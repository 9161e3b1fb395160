"""Labelled videos, and the checks that they can train a detector."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.analysis import Analysis
from indexer.errors import RecountError

LABELS = ("positive", "negative", "near-miss")


@dataclass(frozen=True)
class Example:
    """A whole video's label or, with `start` and `end` in seconds, that of a span. Near misses are negatives."""

    analysis: Analysis
    label: str
    start: float | None = None
    end: float | None = None

    @property
    def positive(self) -> bool:
        return self.label == "positive"

    @property
    def marked(self) -> bool:
        return self.start is not None or self.end is not None

    @property
    def span(self) -> tuple[float, float]:
        duration = self.analysis.media.duration
        return self.start or 0.0, duration if self.end is None else min(self.end, duration)

    @property
    def key(self) -> str:
        """What is labelled."""
        return f"{self.analysis.fingerprint} {self.span}"


def check(event: str, examples: Sequence[Example]) -> None:
    """Refuse labels that make no sense, in one line."""
    positives = {example.key for example in examples if example.positive}
    for example in examples:
        start, end = example.span
        if example.label not in LABELS:
            raise RecountError(f'"{event}" has the label "{example.label}". Use one of: {", ".join(LABELS)}.')
        if example.marked and not 0 <= start < end:
            raise RecountError(
                f'"{event}" has a label that starts at {start:g} s and covers nothing of its video, '
                f"which lasts {example.analysis.media.duration:g} s. Correct or remove it."
            )
        if not example.positive and example.key in positives:
            raise RecountError(
                f'"{event}" has the same footage labelled both positive and {example.label}. Remove one.'
            )
