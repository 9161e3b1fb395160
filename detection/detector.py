"""A trained event detector. It holds all that it needs to score any analysis, now or after the library has grown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from detection import stored
from detection.batch import Batch, map_batches
from detection.calibration import Calibration, best_of
from detection.channels import CHANNELS
from detection.clips import clips, excerpt, span_of, tiles
from detection.fusion import Fusion
from detection.kit import EventKit
from indexer.analysis import Analysis

FORMAT = 1
MOMENT_GAP = 5.0  # seconds without the event, after which it has occurred again
MOMENT_REACH = 4.0  # log odds below a clip's best frame, within which others show the event too
UNSEEN = -4.0  # log odds; a hit with no better frame was heard or read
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
        return probabilities([self], analyses)[0]

    def clip_scores(self, parts: Sequence[Analysis]) -> np.ndarray:
        """(clips,) fused z-scores."""
        return _clip_scores([self], parts)[0]

    def contributions(self, analysis: Analysis) -> dict[str, float]:
        """Each channel's term of the fused z-score of the video's best clip, for the channels that have a say."""
        shares = self.fusion.shares(self.channel_scores(Batch(clips(analysis))))
        best = shares[shares.sum(axis=1).argmax()]
        return {name: float(share) for name, share in zip(self.channels, best, strict=True) if share}

    def frame_scores(self, batch: Batch) -> np.ndarray:
        """(frames,) the probability that each shows the event, comparable across videos. None depends on the others."""
        return Calibration(1.0, 0.0).probabilities(self._frame_log_odds(batch))

    def _frame_log_odds(self, batch: Batch) -> np.ndarray:
        """Not fused: the weights say which channels rank clips best, and may leave none that places the event."""
        return self.channels["frames" if "frames" in self.channels else "name"].frame_scores(batch).astype(float)

    def moments(self, analysis: Analysis) -> list[Moment]:
        """The occurrences that can be seen, in time order: the best frames of each clip that would make a hit."""
        picture, parts, odds = analysis.picture, clips(analysis), self._frame_log_odds(Batch([analysis]))
        clip_of = np.searchsorted([span_of(part)[1] for part in parts[:-1]], picture.times, side="right")
        by_clip = self.calibration.probabilities(best_of(self.clip_scores(parts), np.array(len(parts))))[clip_of]
        peaks = np.full(len(parts), -np.inf)
        np.maximum.at(peaks, clip_of, odds)
        shown = np.flatnonzero(
            (by_clip >= self.threshold) & (odds >= np.maximum(peaks[clip_of] - MOMENT_REACH, UNSEEN))
        )
        gaps = picture.pieces[shown[1:], 0] - picture.pieces[shown[:-1], 1]
        found = []
        for run in np.split(shown, np.flatnonzero(gaps > MOMENT_GAP) + 1) if len(shown) else []:
            best = run[odds[run].argmax()]
            values = picture.pieces[run[0], 0], picture.pieces[run[-1], 1], picture.times[best], by_clip[run].max()
            found.append(Moment(*map(float, values)))
        return found

    @property
    def direction(self) -> np.ndarray:
        """(768,) a rough, quick stand-in for `frame_scores`: frames of the event have a large product with it."""
        name, frames = self.channels["name"], self.channels.get("frames")
        return frames.name_weight * name.vector + frames.vector_weights if frames else name.vector

    @property
    def keywords(self) -> dict[str, float]:
        """The kit's TF-IDF profile, {stem: weight in (0, 1]}, by how rare each word is in the library."""
        return self.channels["keywords"].weights if "keywords" in self.channels else {}

    @property
    def speech_weights(self) -> dict[str, float]:
        """{stem: the L1 SVM's weight on log(1 + 10000 C)}. It is empty where speech taught nothing.

        An SVM finds telling words in any few videos, so they count only if they told held-out videos apart too.
        """
        tells = any(row["name"] == "speech" and row["beats_chance"] for row in self.report["channels"])
        return self.channels["speech"].weights if tells else {}

    def text_posterior(self, text: str) -> float | None:
        """P(event | a phrase on screen) from even odds, or None where screen text taught nothing."""
        return self.channels["text"].posterior(text) if "text" in self.channels else None

    def sound_evidence(self, analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
        """(windows, 2) spans and their (windows,) scores in [0, 1]. Both are empty unless sound votes for the video."""
        if "sound" not in self.channels:
            return np.empty((0, 2)), np.empty(0)
        column, sound, parts = list(self.channels).index("sound"), self.channels["sound"], clips(analysis)
        alone = np.tile(self.fusion.centres, (len(parts), 1))
        alone[:, column] = sound.scores(Batch(parts))
        voting = [parts[i] for i in np.flatnonzero(self.fusion.fuse(alone) >= SOUND_VOTE)]
        windows = [excerpt(part, *span) for part in voting for span in tiles(*span_of(part), SOUND_WINDOW)]
        windows = [window for window in windows if len(window.sound.times)]
        if not windows:
            return np.empty((0, 2)), np.empty(0)
        z = (sound.scores(Batch(windows)) - self.fusion.centres[column]) / self.fusion.scales[column]
        return np.array([span_of(window) for window in windows]).reshape(-1, 2), self.calibration.probabilities(z)

    @property
    def states(self) -> list[dict[str, Any]]:
        """Table 5 of hcrf.txt. It is empty until there are positives."""
        return self.report["states"]

    def likeliest_states(self, video: Batch) -> np.ndarray:
        """(frames,) the number of each frame's hidden state, given the event. It is empty where there are no states."""
        if "hcrf" not in self.channels or not video.seen.any():
            return np.empty(0, int)
        hcrf = self.channels["hcrf"]
        return hcrf.model.likeliest_states(hcrf.shots(video))

    def channel_scores(self, batch: Batch) -> np.ndarray:
        """(clips, channels), with NaN where a channel has no say."""
        scores = np.full((len(batch.clips), len(self.channels)), np.nan)
        for column, channel in enumerate(self.channels.values()):
            if self.fusion.weights[column]:
                scores[:, column] = channel.scores(batch)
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


def probabilities(detectors: Sequence[Detector], analyses: Sequence[Analysis]) -> np.ndarray:
    """(detectors, videos). The detectors share most of the work, so many together cost little more than one."""
    parts = [clips(analysis) for analysis in analyses]
    counts = np.array([len(part) for part in parts], int)
    z = _clip_scores(detectors, [clip for part in parts for clip in part])
    best = best_of(np.maximum.reduceat(z, counts.cumsum() - counts, axis=1), counts)
    return np.array([detector.calibration.probabilities(row) for detector, row in zip(detectors, best, strict=True)])


def _clip_scores(detectors: Sequence[Detector], parts: Sequence[Analysis]) -> np.ndarray:
    def fused(batch: Batch) -> list[np.ndarray]:
        return [detector.fusion.fuse(detector.channel_scores(batch)) for detector in detectors]

    return np.hstack([np.empty((len(detectors), 0)), *map_batches(fused, parts)])
