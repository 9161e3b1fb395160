"""The evidence of some results as an editor sees it: stretches of source files, in whole frames."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from opentimelineio import opentime

from indexer.analysis import Media
from indexer.errors import RecountError
from medsite import analyses
from medsite.exports.shapes import Result
from medsite.models import Video
from recounting import Observation
from recounting.spans import joined

SMPTE_RATES = tuple(map(Fraction, "24000/1001 24 25 30000/1001 30 48 50 60000/1001 60".split()))  # noqa: SIM905
RATE_WITHOUT_PICTURE = Fraction(25)
SLACK = 0.1  # of a frame: containers round times, Matroska to the millisecond


@dataclass(frozen=True)
class Cut:
    """Frames `first` up to but not including `last`, counted at `rate` from the start of the file."""

    video: Video
    path: Path
    media: Media
    rate: Fraction
    first: int
    last: int
    note: str  # what its observations say

    @property
    def start(self) -> Fraction:
        return self.first / self.rate

    @property
    def duration(self) -> Fraction:
        return (self.last - self.first) / self.rate

    @property
    def drop_frame(self) -> bool:
        return ";" in self.media.timecode and self.rate.numerator in (30000, 60000)

    @property
    def origin(self) -> int:
        """The frame number of the source's own timecode at its start, or 0 if it has none that fits its rate."""
        with suppress(ValueError):
            label = self.media.timecode if self.drop_frame else self.media.timecode.replace(";", ":")
            return round(opentime.from_timecode(label, float(self.rate)).value)
        return 0


def evidence_cuts(results: Sequence[Result]) -> list[Cut]:
    """The results in order, and each one's evidence in time order, with overlapping observations as one cut."""
    loaded = analyses.load([result.video for result in results], channels=())
    cuts = []
    for result in results:
        if (file := result.video.file) and (analysis := loaded.get(result.video.pk)):
            rate = smpte_rate(analysis.media.frame_rate)
            for first, last, notes in frame_spans(result.recounting.best, rate, analysis.media.duration):
                note = one_line("; ".join(dict.fromkeys(notes)))
                cuts.append(Cut(result.video, file.path, analysis.media, rate, first, last, note))
    if not cuts:
        raise RecountError("These results have no evidence to cut. Search for something that is seen, said or written.")
    return cuts


def sequence_rate(cuts: Sequence[Cut]) -> Fraction:
    """The rate that most of the pictures have."""
    rates = Counter(cut.rate for cut in cuts if cut.media.width)
    return max(rates, key=rates.__getitem__, default=RATE_WITHOUT_PICTURE)


def smpte_rate(frame_rate: str) -> Fraction:
    """The timecode rate nearest to `frame_rate`, once that is doubled or halved into their range: 15 gives 30."""
    rate = Fraction(frame_rate or 0) or RATE_WITHOUT_PICTURE
    while rate < 20:
        rate *= 2
    while rate > 65:
        rate /= 2
    return min(SMPTE_RATES, key=lambda each: abs(each - rate))


def one_line(text: str) -> str:
    """Without line breaks, which would start a statement in an EDL, or characters that XML cannot hold."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+", " ", text).strip()


def frame_spans(
    observations: Sequence[Observation], rate: Fraction, duration: float
) -> list[tuple[int, int, list[str]]]:
    """Every frame that an observation touches, and at least one."""
    frames = max(1, round(duration * rate))

    def touched(each: Observation) -> tuple[int, int]:
        first = min(math.floor(float(each.start) * rate + SLACK), frames - 1)
        return first, min(max(math.ceil(float(each.end) * rate - SLACK), first + 1), frames)

    return [(first, last, [each.text for each in run]) for first, last, run in joined(observations, touched)]
