"""A trained HCRF or bag of them, as plain arrays. Loading and scoring need no scikit-learn."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from detection.hcrf.chain import likeliest_path
from detection.hcrf.checks import checked_videos
from detection.hcrf.inference import Inference
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences, with_context
from indexer.batches import batches_by_size

BATCH_SCORES = 2**21  # concept scores packed at a time: 8 MB, which stays in the cache from one member to the next


@dataclass(frozen=True, eq=False)
class FittedHCRF:
    """The members of a bag start from the same hidden states, so a state's number means the same in each."""

    members: tuple[Parameters, ...]
    window: int = 0
    smoothing: float = 0.0

    @property
    def concepts(self) -> int:
        return self.members[0].weights.shape[1] // (2 * self.window + 1)

    def mean(self) -> Parameters:
        """The members' mean, which stands for the bag where its states are shown."""
        return self.members[0].shaped(np.mean([member.flat() for member in self.members], axis=0))

    def log_odds(self, videos: Iterable[np.ndarray]) -> np.ndarray:
        """The log odds of the members' mean P(y=1 | x), for each video of (shots, concepts)."""
        batches = [[batch.log_odds(member) for member in self.members] for batch in self._batches(videos)]
        return mean_log_odds(np.hstack(batches)) if batches else np.empty(0)

    def shot_log_odds(self, video: np.ndarray) -> np.ndarray:
        """How much each shot adds to the video's log odds, given the shots before it: the members' mean, (shots,)."""
        (inference,) = self._batches([video])
        return np.mean([inference.shot_log_odds(member) for member in self.members], axis=0)

    def state_posteriors(self, video: np.ndarray, label: int = 1) -> np.ndarray:
        """P(state | x, y = label) for each shot: the members' mean, (shots, states)."""
        (inference,) = self._batches([video])
        return np.mean([inference.posteriors(member, label) for member in self.members], axis=0)

    def likeliest_states(self, video: np.ndarray, label: int = 1) -> np.ndarray:
        """The sequence of hidden states with the highest potential under the label, (shots,)."""
        theta, shots = self.mean(), with_context(checked_videos([video], self.concepts)[0], self.window, self.smoothing)
        return likeliest_path(shots @ theta.weights.T + theta.label[label], theta.transitions[label])

    def to_arrays(self) -> dict[str, np.ndarray]:
        stacked = {name: np.stack([getattr(member, name) for member in self.members]) for name in Parameters._fields}
        return {**stacked, "context": np.array([self.window, self.smoothing])}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "FittedHCRF":
        members = map(Parameters, *(np.array(arrays[name], np.float64) for name in Parameters._fields))
        return cls(tuple(members), int(arrays["context"][0]), float(arrays["context"][1]))

    def _batches(self, videos: Iterable[np.ndarray]) -> Iterator[Inference]:
        for batch in batches_by_size(checked_videos(videos, self.concepts), np.size, BATCH_SCORES):
            yield Inference(Sequences.pack(batch, self.window, self.smoothing), *self.members[0].label.shape)


def mean_log_odds(odds: np.ndarray) -> np.ndarray:
    """The log odds of the mean probability along the first axis. It keeps an order where probabilities round to 1."""
    return np.logaddexp.reduce(-np.logaddexp(0, -odds)) - np.logaddexp.reduce(-np.logaddexp(0, odds))
