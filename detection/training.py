"""From an event kit, labelled videos and the library to a detector."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from detection import report
from detection.calibration import Calibration
from detection.channels import CHANNELS
from detection.detector import Detector
from detection.evaluation import precision_recall
from detection.examples import Example, check
from detection.fisher import Codebook
from detection.fusion import Fusion
from detection.kit import EventKit
from detection.lesson import BACKGROUND, Lesson
from detection.sampling import first_lesson
from indexer.analysis import Analysis
from indexer.errors import RecountError

SCOUTS = ("name", "keywords", "frames", "likeness", "speech", "text")
ALWAYS_KEPT = ("name", "keywords", "frames", "hcrf", "speech", "text")  # they explain a hit, even with no say in it
SUSPECT = 3.0  # the least z-score at which background may be an unlabelled positive
LOWEST_THRESHOLD = 0.2

Progress = Callable[[float, str], None]


def train(
    kit: EventKit,
    examples: Sequence[Example],
    background: Sequence[Analysis] = (),
    codebooks: Mapping[str, Codebook] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    channels: Sequence[str] = tuple(CHANNELS),
    plain_fusion: bool = False,
) -> Detector:
    """The default detector or, with `channels` and `plain_fusion`, any part of it. There may be no examples.

    `background` is a sample of the unlabelled library, and `codebooks` has those of "motion" and "sound" that exist.
    `progress(share, step)` is called before each step.
    """
    check(kit.name, examples)
    progress = progress or (lambda share, step: None)
    progress(0, "Finding the event in the examples")
    lesson = _sifted(first_lesson(kit, examples, background, codebooks or {}, seed))
    detector, _ = _learn(lesson, channels, plain_fusion, progress)
    states = detector.channels["hcrf"].states(lesson) if "hcrf" in detector.channels else []
    return replace(detector, report=report.counts(examples, lesson) | detector.report | {"states": states})


def _sifted(lesson: Lesson) -> Lesson:
    """Without the background that a first, quick detector takes for unlabelled positives."""
    unlabelled = lesson.labelled(BACKGROUND)
    if not lesson.y.any() or not unlabelled.any():
        return lesson
    _, z = _learn(lesson, SCOUTS)
    low, usual = np.quantile(z[~lesson.y], [0.16, 0.5])  # the lower half, which no unlabelled positive widens
    halfway = (usual + np.median(z[lesson.y & lesson.tests])) / 2 if lesson.validates else usual
    suspect = unlabelled & (z > max(usual + SUSPECT * (usual - low), halfway))
    return replace(lesson, items=list(compress(lesson.items, ~suspect)))


def _learn(
    lesson: Lesson, names: Sequence[str], plain_fusion: bool = False, progress: Progress | None = None
) -> tuple[Detector, np.ndarray]:
    """A detector, and its held-out z-score of each item."""
    fitted = {}
    for done, name in enumerate(names, 1):
        if progress:
            progress(done / (len(names) + 1), f"Learning: {report.TITLES[name]}")
        if result := CHANNELS[name].fit(lesson):
            fitted[name] = result
    if not fitted:
        raise RecountError(
            f'"{lesson.kit.name}" has too few labels to learn {", ".join(names)}: '
            "that takes one positive and two other videos that have it."
        )
    names, held_out = list(fitted), np.column_stack([scores for _, scores in fitted.values()])
    tested, y, near_misses = (each[lesson.tests] for each in (held_out, lesson.y, lesson.labelled("near-miss")))
    fusion = Fusion.mean(tested) if plain_fusion else Fusion.weighted(names, tested, y, near_misses)
    z = fusion.fuse(held_out)
    calibration = Calibration.fit(z[lesson.tests], y) if lesson.validates else Calibration()
    threshold = _threshold(y, z[lesson.tests]) if lesson.validates else 0.5
    figures = report.accuracy(lesson, calibration.probabilities(z), threshold)
    figures["channels"] = report.channels(lesson, names, held_out, fusion.weights)
    kept = [column for column, name in enumerate(names) if fusion.weights[column] or name in ALWAYS_KEPT]
    channels = {names[column]: fitted[names[column]][0] for column in kept}
    return Detector(lesson.kit, channels, fusion.only(kept), calibration, threshold, figures), z


def _threshold(y: np.ndarray, scores: np.ndarray) -> float:
    """Half the best held-out F1, which is where calibrated probabilities give that F1 (Lipton and others, 2014)."""
    recall, precision = precision_recall(y, scores).T
    return max(LOWEST_THRESHOLD, float((precision * recall / (precision + recall)).max()))
