"""Mean AP of the default detector by the number of positives, on a corpus folder as `benchmarks.papers` takes it."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.papers import labels
from medsite.actions.evaluation import evaluate
from medsite.actions.labels import FileLabel


def first_positives(train: Sequence[FileLabel], most: int) -> list[FileLabel]:
    """A seeded draw from each event's positives. A larger draw holds every smaller one."""
    positives = [train[at] for at in np.random.default_rng(0).permutation(len(train)) if train[at].kind == "positive"]
    events = sorted({label.event for label in positives})
    return [label for event in events for label in [each for each in positives if each.event == event][:most]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--positives", type=int, nargs="+", default=[0, 1, 5, 100], help="at most so many an event")
    arguments = parser.parse_args()
    train, test = labels(arguments.folder, "train"), labels(arguments.folder, "test")
    negatives = [label for label in train if label.kind != "positive"]
    print("| Positives | Alone | With the negatives |\n|---|---|---|")
    for most in arguments.positives:
        shown = first_positives(train, most)
        alone, both = (evaluate(["default"], train=shown + more, test=test).mean("default") for more in ([], negatives))
        print(f"| {most} | {alone:.3f} | {both:.3f} |", flush=True)


if __name__ == "__main__":
    main()
