"""Methods side by side: their scores for videos that they were not trained on, and the table of their APs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from detection.clips import excerpt
from detection.evaluation import average_precision, randomisation_test
from detection.examples import Example
from detection.methods import Method, Task
from indexer.errors import RecountError

Split = tuple[Task, Sequence[Example]]
"""What to learn from, and what to be tested on."""


def hold_out(task: Task, test: Sequence[Example]) -> Split:
    """The task without any label of a tested video. Those videos may stay in the background, as in a real library."""
    if not any(example.positive for example in test):
        raise RecountError(f'"{task.kit.name}" has no positive among the test labels.')
    tested = {example.analysis.fingerprint for example in test}
    return replace(task, examples=[e for e in task.examples if e.analysis.fingerprint not in tested]), test


def cross_validation(task: Task, folds: int) -> list[Split]:
    """Folds that keep each video's labels together and share out the positives, so there are no more than those."""
    positives = {example.analysis.fingerprint for example in task.examples if example.positive}
    videos = sorted({example.analysis.fingerprint for example in task.examples})
    if len(positives) < 2 or all(example.positive for example in task.examples):
        raise RecountError(f'"{task.kit.name}" needs two positive videos and a negative one to be cross-validated.')
    folds = min(folds, len(positives))
    dealt = sorted(np.random.default_rng(task.seed).permutation(videos), key=lambda video: video not in positives)
    fold_of = {video: place % folds for place, video in enumerate(dealt)}
    return [hold_out(task, [e for e in task.examples if fold_of[e.analysis.fingerprint] == k]) for k in range(folds)]


def held_out_scores(method: Method, splits: Sequence[Split]) -> np.ndarray:
    """A score for each tested video or span, split after split."""
    return np.concatenate([method.train(task)([excerpt(e.analysis, *e.span) for e in test]) for task, test in splits])


@dataclass
class Comparison:
    """`truth[event][video]` and `scores[method][event][video]`. `faults` says why a method lacks an event."""

    truth: dict[str, dict[str, bool]] = field(default_factory=dict)
    scores: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def add(self, name: str, method: Method, splits: Sequence[Split], videos: Mapping[str, str]) -> None:
        """Run one method on one event. `videos` gives each fingerprint a name of its own."""
        event, tested = splits[0][0].kit.name, [example for _, test in splits for example in test]
        names = [videos[e.analysis.fingerprint] + (f"#t={e.start},{e.end}" if e.marked else "") for e in tested]
        self.truth[event] = {video: example.positive for video, example in zip(names, tested, strict=True)}
        by_event = self.scores.setdefault(name, {})
        try:
            by_event[event] = dict(zip(names, held_out_scores(method, splits).tolist(), strict=True))
        except RecountError as error:
            self.faults.append(f"{name}: {error}")

    def precisions(self, method: str) -> dict[str, float]:
        """The AP of each event that the method could learn."""
        return {
            event: average_precision(list(self.truth[event].values()), list(scores.values()), list(scores))
            for event, scores in self.scores[method].items()
        }

    def mean(self, method: str) -> float | None:
        """Mean AP, or None if an event is missing: a mean of the rest would not compare with the others'."""
        precisions = list(self.precisions(method).values())
        return float(np.mean(precisions)) if len(precisions) == len(self.truth) else None

    def p_value(self, method: str, other: str) -> float | None:
        if method == other or self.mean(method) is None or self.mean(other) is None:
            return None
        first, second = (list(self.precisions(name).values()) for name in (method, other))
        return randomisation_test(first, second)

    def rows(self) -> list[list[str]]:
        """A table with a heading, and a column a method. Its last row tests each against the first."""
        methods = list(self.scores)
        precisions = [self.precisions(method) for method in methods]
        rows = [[event, *(figure(column.get(event)) for column in precisions)] for event in self.truth]
        rows.append(["Mean AP", *(figure(self.mean(method)) for method in methods)])
        if len(methods) > 1:
            rows.append([f"p against {methods[0]}", *(figure(self.p_value(method, methods[0])) for method in methods)])
        return [["Event", *methods], *rows]


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
