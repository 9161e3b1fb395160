"""How long an event takes to train, and to score a library, on generated analyses that have every channel.

Reading the analyses from a store is not included.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

from benchmarks.timing import seconds
from detection.detector import probabilities
from detection.examples import Example
from detection.fisher import Codebook
from detection.kit import EventKit
from detection.training import train
from indexer.analysis import Analysis
from tests.analyses import Footage

EVENT = "a birthday cake"
SHOTS = 10
FIRST_FIT = (
    "import numpy, detection; detection.HCRF().fit([numpy.eye(2), numpy.ones((2, 2))], [0, 1]).predict([[[0, 1]]])"
)


def video(footage: Footage, positive: bool) -> Analysis:
    """In a positive, each channel tells now and then, so that the fusion keeps them all."""
    telling = positive & (footage.random.random(4) < 0.5)
    speech, text = (footage.small_talk(30) + " marmalade" * int(tells) for tells in telling[:2])
    sound, motion = (footage.random.integers(5, size=SHOTS) + 2 * tells for tells in telling[2:])
    return footage.showing(*[EVENT] * positive, shots=SHOTS, speech=speech, text=text, sound=sound, motion=motion)


def row(job: str, work: Callable[[], object]) -> None:
    print(f"| {job} | {seconds(work):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, nargs="+", default=[1000, 10_000], help="libraries to score")
    sizes, footage = parser.parse_args().videos, Footage(noise=1)
    positives, others = [video(footage, True) for _ in range(20)], [video(footage, False) for _ in range(980)]
    books = {name: book for name in ("sound", "motion") if (book := Codebook.fit(getattr(v, name) for v in others))}
    shown = [Example(each, "positive") for each in positives]
    learn = partial(train, EventKit(EVENT), codebooks=books)
    detector = learn(shown, others)

    print("| Job | Seconds |\n|---|---|")
    row("Training: a name, 1,000 unlabelled videos", lambda: learn([], positives + others))
    row("Training: 20 positives, 980 unlabelled", lambda: learn(shown, others))
    row("Training: 20 positives, 980 negatives", lambda: learn(shown + [Example(each, "negative") for each in others]))
    for size in sizes:
        row(f"Scoring {size:,} videos", partial(probabilities, [detector], (positives + others) * (size // 1000)))
    row("Scoring 1,000 videos for 100 events", lambda: probabilities([detector] * 100, positives + others))
    with tempfile.TemporaryDirectory() as cache:
        fit = partial(
            subprocess.check_call, [sys.executable, "-c", FIRST_FIT], env=os.environ | {"NUMBA_CACHE_DIR": cache}
        )
        row("A new process's first HCRF, compiling", fit)
        row("The same, once compiled", fit)


if __name__ == "__main__":
    main()
