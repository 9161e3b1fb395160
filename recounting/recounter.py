"""What recounting learns for one event, and the recounting of a video with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from indexer.analysis import Analysis
from recounting.observation import Recounting
from recounting.query import recount_query
from recounting.whitelist import Candidate, Curation


@dataclass(frozen=True)
class Recounter:
    detector: Any
    candidates: tuple[Candidate, ...] = ()
    speech_threshold: float = 0.5

    @classmethod
    def train(
        cls, detector: Any, kit: Any, examples: Sequence[Any], background: Sequence[Analysis] = ()
    ) -> "Recounter":
        return cls(detector)

    def recount(self, analysis: Analysis, curation: Curation | None = None) -> Recounting:
        return recount_query(analysis, self.detector.frame_scores(analysis))

    def to_bytes(self) -> bytes:
        return b""

    @classmethod
    def from_bytes(cls, data: bytes, detector: Any) -> "Recounter":
        return cls(detector)
