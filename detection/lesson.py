"""What every channel learns from: the same clips, labels and folds, so that their held-out scores can be fused."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from detection.batch import Batch
from detection.evaluation import precision_recall
from detection.fisher import Codebook
from detection.guide import Guide
from detection.kit import EventKit
from detection.vocabulary import concept_names
from indexer.analysis import Analysis

FOLDS = 5
CONCEPTS = 511  # with the name, a whole number of vector registers; more measured no better
LEAST_SKILL = 0.25  # of the way from chance to perfect
BACKGROUND = "background"  # the label of an unlabelled clip that stands in for a negative

Model = TypeVar("Model")


class Item(NamedTuple):
    """One labelled clip. Those with the same `source` are held out together.

    A marked span is two items. The span alone trains; the span amid its surroundings, as a search meets it, tests.
    """

    clip: Analysis
    label: str
    source: str
    trains: bool = True
    tests: bool = True


@dataclass(frozen=True, eq=False)
class Lesson:
    kit: EventKit
    guide: Guide
    items: Sequence[Item]
    library: Sequence[Analysis]  # unlabelled clips, the event's among them
    codebooks: Mapping[str, Codebook]
    seed: int

    @cached_property
    def batch(self) -> Batch:
        return Batch([item.clip for item in self.items])

    @cached_property
    def y(self) -> np.ndarray:
        return self.labelled("positive")

    def labelled(self, label: str) -> np.ndarray:
        return np.array([item.label == label for item in self.items], bool)

    @cached_property
    def trains(self) -> np.ndarray:
        return np.array([item.trains for item in self.items], bool)

    @cached_property
    def tests(self) -> np.ndarray:
        return np.array([item.tests for item in self.items], bool)

    @cached_property
    def concepts(self) -> list[str]:
        """The concepts that show most, in the positives and in all the clips alike."""
        peaks, seen = self.batch.pooled(np.max, self.batch.concepts) ** 2, self.batch.seen
        shown = peaks[seen].mean(axis=0) + peaks[seen & self.y].mean(axis=0)
        names = concept_names()
        return [names[column] for column in np.sort(np.argsort(-shown, kind="stable")[:CONCEPTS])]

    @cached_property
    def folds(self) -> np.ndarray:
        """(items,) the fold that holds each out. Each class is spread evenly over them."""
        keys = [(item.label == "positive", item.source) for item in self.items]
        groups = sorted(set(keys))
        shuffled = [groups[i] for i in np.random.default_rng(self.seed).permutation(len(groups))]
        fold_of = {key: place % FOLDS for place, key in enumerate(sorted(shuffled, key=lambda key: key[0]))}
        return np.array([fold_of[key] for key in keys], int)

    @property
    def validates(self) -> bool:
        """Whether there is enough to hold out both a positive and a negative."""
        return bool(self.y[self.tests].sum() > 1 and not self.y.all())

    def teaches(self, present: np.ndarray) -> bool:
        """Whether a channel that these items have can be learned, and then be tried on negatives that it never saw."""
        usable = present & self.trains
        return bool(self.y[usable].any()) and len(set(self.folds[usable & ~self.y])) > 1

    def cross_validate(
        self,
        present: np.ndarray,
        learn: Callable[[np.ndarray], Model],
        predict: Callable[[Model, np.ndarray], np.ndarray],
    ) -> tuple[Model, np.ndarray]:
        """The model learned from all, and (items,) held-out scores, NaN where there is none.

        `learn` and `predict` take indices among the present items. The only positive is never held out.
        """
        y, folds, trains = self.y[present], self.folds[present], self.trains[present]
        scores = np.full(len(self.items), np.nan)
        for fold in np.unique(folds):
            test = folds == fold
            if test[y & trains].all():
                test &= ~y
            if test.any():
                model = learn(np.flatnonzero(trains & ~test))
                scores[np.flatnonzero(present)[test]] = predict(model, np.flatnonzero(test))
        return learn(np.flatnonzero(trains)), scores

    def beats_chance(self, held_out: np.ndarray) -> bool:
        """Whether the scores' average precision is clearly above that of a random order."""
        if not self.validates or (precision := self.average_precision(held_out)) is None:
            return False
        chance = self.y[self.tests & ~np.isnan(held_out)].mean()
        return bool(precision >= chance + LEAST_SKILL * (1 - chance))

    def average_precision(self, held_out: np.ndarray) -> float | None:
        """Over the test items that have a score, or None unless both classes do. A tie counts against a positive."""
        known = self.tests & ~np.isnan(held_out)
        y, scores = self.y[known], held_out[known]
        return float(precision_recall(y, scores)[:, 1].mean()) if 0 < y.sum() < len(y) else None
