"""Which concepts an event's observations may name: what training proposes, and what people change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

BANNING_VOTES = -2
"""An observation can be wrong for its span or for another of its names, so one verdict bans nothing."""


@dataclass(frozen=True)
class Candidate:
    """A concept that was selected in held-out positives."""

    concept: str
    count: int  # of videos
    proposed: bool
    examples: tuple[tuple[str, float], ...]  # the fingerprint and time of its clearest frames


@dataclass(frozen=True)
class Curation:
    """What people have decided for one event. It is keyed by concept name, so it holds for every detector."""

    allowed: Mapping[str, bool] = field(default_factory=dict)
    shown_as: Mapping[str, str] = field(default_factory=dict)
    votes: Mapping[str, int] = field(default_factory=dict)  # observations marked right, less those marked wrong
    speech_threshold: float | None = None

    def rulings(self, proposed: Collection[str]) -> dict[str, bool]:
        """True for the whitelist, False for what is never named. Editors overrule verdicts, and verdicts training."""
        voted = {concept: votes > 0 for concept, votes in self.votes.items() if not BANNING_VOTES < votes <= 0}
        return {**dict.fromkeys(proposed, True), **voted, **self.allowed}
