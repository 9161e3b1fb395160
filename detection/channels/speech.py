"""Stemmed log counts of speech, with an L1 SVM (isomer.txt 3.1.4)."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from detection.channels.counts import WordModel
from indexer.analysis import Analysis
from indexer.terms import content_stems

COUNT_SCALE = 10_000  # of the paper's equation 3
COST = 0.1  # of a whole class: a word must be said in a fair share of the positives to pay for its weight


class SpeechChannel(WordModel):
    @staticmethod
    def features(clip: Analysis) -> dict[str, float]:
        """log(1 + 10000 C), where C sums a stem's confidences, as a lattice's expected counts would."""
        counts: dict[str, float] = defaultdict(float)
        for word in clip.speech:
            for stem in content_stems(word.text):
                counts[stem] += word.confidence
        return {stem: math.log1p(COUNT_SCALE * count) for stem, count in counts.items()}

    @staticmethod
    def learn(x: Any, y: np.ndarray) -> tuple[np.ndarray, float]:
        from sklearn.svm import LinearSVC

        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)  # as liblinear wants them
        cost = COST * math.sqrt(y.sum()) / len(y) * 2
        svm = LinearSVC(
            penalty="l1",
            C=cost,
            class_weight="balanced",
            intercept_scaling=100,
            tol=1e-3,
            max_iter=10_000,
            random_state=0,
        )
        svm.fit(x, y)
        return svm.coef_[0], float(svm.intercept_[0])
