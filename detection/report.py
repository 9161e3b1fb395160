"""What cross-validation says of a detector, as JSON for the event's page."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from detection.evaluation import precision_recall
from detection.examples import Example
from detection.lesson import BACKGROUND, Lesson

CURVE_POINTS = 50
TITLES = {
    "name": "Name and description",
    "keywords": "Keywords heard or read",
    "frames": "The event's frames",
    "likeness": "Likeness to the examples",
    "hcrf": "Shot sequences (HCRF)",
    "vectors": "The whole picture",
    "concepts": "Concepts",
    "motion": "Motion",
    "actions": "Actions",
    "sound": "Sound",
    "speech": "Speech",
    "text": "Screen text",
}


def counts(examples: Sequence[Example], lesson: Lesson) -> dict[str, int]:
    labels = Counter(example.label for example in examples)
    return {
        "positives": labels["positive"],
        "negatives": labels["negative"],
        "near_misses": labels["near-miss"],
        "background": int(lesson.labelled(BACKGROUND).sum()),
    }


def channels(lesson: Lesson, names: list[str], held_out: np.ndarray, weights: np.ndarray) -> list[dict[str, Any]]:
    """The heaviest first. One that few clips have weighs little, and its AP is over those clips."""
    if len(held_out):
        weights = weights * np.mean(~np.isnan(held_out), axis=0)
    rows = [
        {
            "name": name,
            "title": TITLES[name],
            "weight": float(weight / (weights.sum() or 1)),
            "average_precision": lesson.average_precision(scores) if lesson.validates else None,
            "beats_chance": lesson.beats_chance(scores),
        }
        for name, scores, weight in zip(names, held_out.T, weights, strict=True)
    ]
    return sorted(rows, key=lambda row: -row["weight"])


def accuracy(lesson: Lesson, probabilities: np.ndarray, threshold: float) -> dict[str, Any]:
    """From the items' held-out probabilities. The curve is [recall, precision] at each positive."""
    if not lesson.validates:
        return {"average_precision": None, "curve": [], "precision": None, "recall": None}
    y, hits = lesson.y[lesson.tests], probabilities[lesson.tests] >= threshold
    curve = precision_recall(y, probabilities[lesson.tests])
    return {
        "average_precision": float(curve[:, 1].mean()),
        "curve": curve[np.unique(np.linspace(0, len(curve) - 1, CURVE_POINTS).round().astype(int))].tolist(),
        "precision": float(y[hits].mean()) if hits.any() else None,
        "recall": float(hits[y].mean()),
    }
