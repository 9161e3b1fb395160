"""The HCRF and its bags as scikit-learn classifiers, whose samples are (shots, concepts) arrays of any length."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.utils.validation import check_is_fitted

from detection.evaluation import average_precision
from detection.hcrf.checks import (
    BadInput,
    checked_guidance,
    checked_labels,
    checked_videos,
    is_positive,
    require,
    require_whole,
)
from detection.hcrf.guidance import guided_prior
from detection.hcrf.inference import Inference
from detection.hcrf.initialisation import clustered_start, random_start
from detection.hcrf.model import FittedHCRF, mean_log_odds
from detection.hcrf.parameters import Parameters
from detection.hcrf.sequences import Sequences
from detection.hcrf.training import Prior, train
from indexer.threads import CORES

FOLDS = 3  # for the choice between the two baggings


@dataclass(frozen=True)
class _Examples:
    sequences: Sequences
    y: np.ndarray
    guidance: list[np.ndarray | None]
    name_column: int | None

    def subset(self, videos: np.ndarray) -> "_Examples":
        guidance = [self.guidance[video] for video in videos]
        return _Examples(self.sequences.subset(videos), self.y[videos], guidance, self.name_column)


@dataclass(eq=False, repr=False, kw_only=True)
class _Classifier(ClassifierMixin, BaseEstimator):
    n_states: int = 10
    max_iter: int = 50
    init: Literal["clusters", "random"] = "clusters"
    transitions: bool = True
    window: int = 0
    smoothing: float = 0.0
    random_state: int | None = 0

    def fit(
        self,
        X: Iterable[np.ndarray],
        y: Sequence | np.ndarray,
        guidance: Sequence[np.ndarray | None] | None = None,
        name_column: int | None = None,
    ) -> Self:
        """Learn from videos with two distinct labels, of which the greater means the event.

        Either of the last two arguments ties the first hidden state to the event. `guidance` has, for each video, None
        or one number in [0, 1] a shot that says where the event is. `name_column` is the concept that scores each shot
        against the event's name.
        """
        self._check_settings()
        videos = checked_videos(X)
        classes, labels = checked_labels(y, videos)
        concepts = videos[0].shape[1]
        if name_column is not None and not -concepts <= name_column < concepts:
            raise BadInput(f"name_column is {name_column}, but there are {concepts} concepts.")
        sequences = Sequences.pack(videos, self.window, self.smoothing)
        column = None if name_column is None else name_column % concepts
        examples = _Examples(sequences, labels, checked_guidance(guidance, videos), column)
        members = self._members(
            examples.subset(np.flatnonzero(sequences.lengths)), np.random.default_rng(self.random_state)
        )
        self.classes_, self.n_features_in_ = classes, concepts
        self.model_ = FittedHCRF(tuple(members), self.window, self.smoothing)
        return self

    def decision_function(self, X: Iterable[np.ndarray]) -> np.ndarray:
        """The log odds of the event in each video."""
        check_is_fitted(self)
        return self.model_.log_odds(X)

    def predict_proba(self, X: Iterable[np.ndarray]) -> np.ndarray:
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: Iterable[np.ndarray]) -> np.ndarray:
        happens = self.decision_function(X) > 0
        return self.classes_[happens.astype(int)]

    def _members(self, examples: _Examples, random: np.random.Generator) -> list[Parameters]:
        raise NotImplementedError

    def _train(
        self, examples: _Examples, subsets: list[np.ndarray], sigmas: Sequence[float], random: np.random.Generator
    ) -> list[Parameters]:
        """One model for each subset of the videos and each sigma, all from one start, on every core."""
        sequences, y = examples.sequences, examples.y
        if self.init == "clusters":
            start = clustered_start(sequences, y, self.n_states, self.transitions, random)
        else:
            start = random_start(self.n_states, sequences.concepts, self.transitions, random)
        guided = guided_prior(start, sequences, y, examples.guidance, examples.name_column, random)
        start, prior = (start.shaped(np.array(guided.mean)), guided) if guided else (start, Prior(0, 1))
        member = partial(train, start=start, prior=prior, iterations=self.max_iter, transitions=self.transitions)
        with ThreadPoolExecutor(CORES) as pool:
            jobs = [pool.submit(member, sequences.subset(v), y[v], sigma=sigma) for v in subsets for sigma in sigmas]
            return [job.result() for job in jobs]

    def _check_settings(self) -> None:
        require_whole(self, n_states=1, max_iter=0, window=0)
        require(self, "init", self.init in ("clusters", "random"), '"clusters" or "random"')
        require(self, "smoothing", self.smoothing == 0 or is_positive(self.smoothing), "0 or more")


@dataclass(eq=False, repr=False, kw_only=True)
class HCRF(_Classifier):
    """One hidden conditional random field. After `fit`, `model_` is a `FittedHCRF`.

    n_states: hidden states.
    max_iter: iterations of L-BFGS.
    init: the paper's three steps from "clusters" of the shots, or "random" values.
    transitions: whether the order of the shots counts.
    window: neighbours on each side whose scores are appended to a shot's.
    smoothing: the deviation, in shots, of a Gaussian that smooths each concept over time.
    sigma: the deviation of the prior on every parameter; less is a stronger penalty.
    """

    sigma: float = 2.0

    def _members(self, examples: _Examples, random: np.random.Generator) -> list[Parameters]:
        require(self, "sigma", is_positive(self.sigma), "above 0")
        return self._train(examples, [np.arange(len(examples.y))], [self.sigma], random)


@dataclass(eq=False, repr=False, kw_only=True)
class BaggedHCRF(_Classifier):
    """The mean probability of HCRFs that differ in sigma and in their negatives. It takes HCRF's settings, and:

    sigmas: a model is trained with each, on each subset.
    n_subsets, max_negatives: each subset has every positive and at most so many negatives, drawn at random.
        With no more negatives than that the subsets would all be the same, so there is only one.
    bagging: "subsets"; "sigmas" alone, on all the negatives; or "auto", whichever has the higher cross-validated
        average precision. After `fit`, `bagging_` says which was used.
    """

    sigmas: Sequence[float] = (0.5, 1.0, 2.0, 4.0)
    n_subsets: int = 10
    max_negatives: int = 1000
    bagging: Literal["subsets", "sigmas", "auto"] = "subsets"

    def _members(self, examples: _Examples, random: np.random.Generator) -> list[Parameters]:
        require_whole(self, n_subsets=1, max_negatives=1)
        sigmas_valid = np.ndim(self.sigmas) == 1 and len(self.sigmas) > 0 and all(map(is_positive, self.sigmas))
        require(self, "sigmas", sigmas_valid, "a list of numbers above 0")
        require(self, "bagging", self.bagging in ("subsets", "sigmas", "auto"), '"subsets", "sigmas" or "auto"')
        self.bagging_: str = self.bagging
        if np.sum(examples.y == 0) <= self.max_negatives:
            self.bagging_ = "sigmas"
        elif self.bagging == "auto":
            self.bagging_ = max(("subsets", "sigmas"), key=partial(self._cross_validated_ap, examples))
        return self._bag(examples, self.bagging_, random)

    def _bag(self, examples: _Examples, bagging: str, random: np.random.Generator) -> list[Parameters]:
        positives, negatives = np.flatnonzero(examples.y), np.flatnonzero(examples.y == 0)
        draws = [negatives]
        if bagging == "subsets":
            draws = [random.permutation(negatives)[: self.max_negatives] for _ in range(self.n_subsets)]
        return self._train(examples, [np.union1d(positives, draw) for draw in draws], self.sigmas, random)

    def _cross_validated_ap(self, examples: _Examples, bagging: str) -> float:
        folds, precisions = min(FOLDS, *np.bincount(examples.y)), []
        if folds < 2:
            return 0.0
        for seen, held in StratifiedKFold(folds, shuffle=True, random_state=0).split(examples.y, examples.y):
            members = self._bag(examples.subset(seen), bagging, np.random.default_rng(self.random_state))
            inference = Inference(examples.sequences.subset(held), 2, self.n_states)
            odds = mean_log_odds(np.array([inference.log_odds(member) for member in members]))
            precisions.append(average_precision(examples.y[held], odds))
        return float(np.mean(precisions))
