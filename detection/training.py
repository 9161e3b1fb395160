"""From an event kit, labelled videos and the library to a detector."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from detection import report
from detection.calibration import Calibration
from detection.channels import CHANNELS
from detection.clips import clips
from detection.detector import Detector
from detection.examples import Example, check
from detection.fisher import Codebook
from detection.fusion import Fusion
from detection.kit import EventKit
from detection.lesson import BACKGROUND, Item, Lesson
from detection.sampling import first_lesson
from indexer.analysis import Analysis
from indexer.errors import RecountError

SCOUTS = ("name", "keywords", "frames", "speech", "text")  # the channels that a long video does not dilute
ALWAYS_KEPT = ("name", "keywords", "frames", "hcrf", "speech", "text")  # they explain a hit, even with no say in it
SUSPECT = 2.5  # the least z-score at which background may be an unlabelled positive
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
    lesson = _scouted(first_lesson(kit, examples, background, codebooks or {}, seed))
    detector, _ = _learn(lesson, channels, plain_fusion, progress)
    states = detector.channels["hcrf"].states(lesson) if "hcrf" in detector.channels else []
    return replace(detector, report=report.counts(examples, lesson) | detector.report | {"states": states})


def _scouted(lesson: Lesson) -> Lesson:
    """A first, rough detector picks the clip of each long positive, and takes its hits out of the background."""
    parts = [clips(item.clip) for item in lesson.items]
    unlabelled = np.array([item.label == BACKGROUND for item in lesson.items], bool)
    if not lesson.y.any() or not (unlabelled.any() or any(len(part) > 1 for part in parts)):
        return lesson
    scout, z = _learn(lesson, SCOUTS)

    def best_clip(item: Item, part: list[Analysis]) -> Item:
        return item._replace(clip=part[scout.clip_scores(part).argmax()]) if len(part) > 1 else item

    halfway = np.median(z[lesson.y & lesson.tests]) / 2 if lesson.validates else 0
    suspect = unlabelled & (z > max(SUSPECT, halfway))
    return replace(lesson, items=[best_clip(lesson.items[i], parts[i]) for i in np.flatnonzero(~suspect)])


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
    tested, y = held_out[lesson.tests], lesson.y[lesson.tests]
    fusion = Fusion.mean(tested) if plain_fusion else Fusion.weighted(names, tested, y)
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
    recall, precision = report.precision_recall(y, scores).T
    return max(LOWEST_THRESHOLD, float((precision * recall / (precision + recall)).max()))
