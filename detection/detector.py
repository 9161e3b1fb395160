"""A trained event detector. It holds all that it needs to score any analysis, now or after the library has grown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from detection import stored
from detection.calibration import Calibration, best_of
from detection.channels import CHANNELS
from detection.clips import clips, excerpt, span_of, tiles
from detection.fusion import Fusion
from detection.kit import EventKit
from indexer.analysis import Analysis

FORMAT = 1
MOMENT_GAP = 5.0  # seconds without the event, after which it has occurred again
SOUND_WINDOW = 3.0
SOUND_VOTE = 1.5  # the sound channel's term of the fused z-score, from which it is evidence


class Moment(NamedTuple):
    """One occurrence of the event. `time` is that of its best frame."""

    start: float
    end: float
    time: float
    probability: float


@dataclass(frozen=True, eq=False)
class Detector:
    """`detection.training.train` makes one. `fusion`'s columns are `channels`, in order."""

    kit: EventKit
    channels: dict[str, Any]
    fusion: Fusion
    calibration: Calibration
    threshold: float  # below this probability a video is not a hit
    report: dict[str, Any]

    def probabilities(self, analyses: Sequence[Analysis]) -> np.ndarray:
        """(videos,) the probability that each shows the event. None depends on the others."""
        parts = [clips(analysis) for analysis in analyses]
        z = self.clip_scores([clip for part in parts for clip in part])
        ends = np.cumsum([len(part) for part in parts], dtype=int)
        return self.calibration.probabilities(np.array([best_of(part) for part in np.split(z, ends)[:-1]]))

    def clip_scores(self, parts: Sequence[Analysis]) -> np.ndarray:
        """(clips,) fused z-scores."""
        return self.fusion.fuse(self._channel_scores(parts))

    def contributions(self, analysis: Analysis) -> dict[str, float]:
        """Each channel's term of the fused z-score of the video's best clip, for the channels that have a say."""
        shares = self.fusion.shares(self._channel_scores(clips(analysis)))
        best = shares[shares.sum(axis=1).argmax()]
        return {name: float(share) for name, share in zip(self.channels, best, strict=True) if share}

    def frame_scores(self, analysis: Analysis) -> np.ndarray:
        """(frames,) the probability that each frame shows the event, comparable across videos."""
        scores = np.full((len(analysis.picture.times), len(self.channels)), np.nan)
        for column, channel in enumerate(self.channels.values()):
            if hasattr(channel, "frame_scores") and len(scores):
                scores[:, column] = channel.frame_scores(analysis.picture)
        return self.calibration.probabilities(self.fusion.fuse(scores))

    def moments(self, analysis: Analysis) -> list[Moment]:
        """The occurrences that can be seen, in time order."""
        picture, scores = analysis.picture, self.frame_scores(analysis)
        shown = np.flatnonzero(scores >= self.threshold)
        gaps = picture.pieces[shown[1:], 0] - picture.pieces[shown[:-1], 1]
        runs = np.split(shown, np.flatnonzero(gaps > MOMENT_GAP) + 1) if len(shown) else []
        found = []
        for run in runs:
            best = run[scores[run].argmax()]
            values = picture.pieces[run[0], 0], picture.pieces[run[-1], 1], picture.times[best], scores[best]
            found.append(Moment(*map(float, values)))
        return found

    @property
    def speech_weights(self) -> dict[str, float]:
        """{stem: the L1 SVM's weight on log(1 + 10000 C)}. It is empty where speech taught nothing."""
        return self.channels["speech"].weights if "speech" in self.channels else {}

    def text_posterior(self, text: str) -> float | None:
        """P(event | a phrase on screen) from even odds, or None where screen text taught nothing."""
        return self.channels["text"].posterior(text) if "text" in self.channels else None

    def sound_evidence(self, analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        """(windows, 2) spans and their (windows,) scores in [0, 1]. Both are empty unless sound votes for the video."""
        if "sound" not in self.channels:
            return np.empty((0, 2)), np.empty(0)
        column, sound, parts = list(self.channels).index("sound"), self.channels["sound"], clips(analysis)
        alone = np.tile(self.fusion.centres, (len(parts), 1))
        alone[:, column] = sound.scores(parts)
        voting = [parts[i] for i in np.flatnonzero(self.fusion.fuse(alone) >= SOUND_VOTE)]
        windows = [excerpt(part, *span) for part in voting for span in tiles(*span_of(part), SOUND_WINDOW)]
        windows = [window for window in windows if len(window.sound.times)]
        z = (sound.scores(windows) - self.fusion.centres[column]) / self.fusion.scales[column]
        return np.array([span_of(window) for window in windows]).reshape(-1, 2), self.calibration.probabilities(z)

    @property
    def states(self) -> list[dict[str, Any]]:
        """Table 5 of hcrf.txt. It is empty until there are positives."""
        return self.report["states"]

    def likeliest_states(self, analysis: Analysis) -> np.ndarray:
        """(frames,) the number of each frame's hidden state, given the event. It is empty where there are no states."""
        if "hcrf" not in self.channels or not len(analysis.picture.times):
            return np.empty(0, int)
        hcrf = self.channels["hcrf"]
        return hcrf.model.likeliest_states(hcrf.sequence(analysis.picture))

    def _channel_scores(self, parts: Sequence[Analysis]) -> np.ndarray:
        scores = np.full((len(parts), len(self.channels)), np.nan)
        for column, channel in enumerate(self.channels.values()):
            if self.fusion.weights[column]:
                scores[:, column] = channel.scores(parts)
        return scores

    def to_bytes(self) -> bytes:
        values = stored.flatten(self) | {"channels": list(self.channels)}
        for name, channel in self.channels.items():
            values |= stored.flatten(channel, f"channels.{name}.")
        return stored.pack("detector", values, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Detector":
        values = stored.unpack("detector", data, FORMAT)
        channels = {name: stored.restore(CHANNELS[name], values, f"channels.{name}.") for name in values["channels"]}
        return replace(stored.restore(cls, values), channels=channels)
