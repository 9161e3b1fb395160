"""What recounting learns for one event, and the recounting of a video with it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import compress

import numpy as np

from detection.clips import clips, excerpt
from detection.detector import Detector
from detection.examples import Example
from detection.kit import EventKit
from detection.search.text import text_vector
from detection.vocabulary import concept_names, realigned
from indexer import archive
from indexer.analysis import Analysis
from indexer.concepts import PROMPT
from recounting.candidates import HeldOut, candidates
from recounting.concept_svm import ConceptSVM, video_responses
from recounting.observation import CONVINCING, Observation, Recounting, nearest_frame_time
from recounting.relatedness import relatedness_to
from recounting.screen_text import keyword_profile, text_observations
from recounting.shortlist import Shortlist, convincing_bar, shortlists
from recounting.speech import speech_observations
from recounting.topic import Topic
from recounting.visual import visual_observations
from recounting.whitelist import Candidate, Curation

KIND, FORMAT = "recounter", 1
FOLDS = 3
MOST_CLIPS = 300
"""Of each class. More would slow training and barely move the weights."""
FEWEST_OTHERS = 100
"""Unlabelled videos that are not hits make the negatives up to this."""


@dataclass(frozen=True, eq=False)
class Recounter:
    detector: Detector
    svm: ConceptSVM | None  # None until there are examples
    bar: float  # the log odds from which a frame is convincing
    relatedness: np.ndarray  # (concepts,) cosines with the event's name, which rank concepts until then
    topic: Topic
    profile: dict[str, float]  # of screen text: {stem: weight}
    candidates: tuple[Candidate, ...]

    @classmethod
    def train(
        cls, detector: Detector, kit: EventKit, examples: Sequence[Example], background: Sequence[Analysis] = ()
    ) -> "Recounter":
        """With no examples, the kit alone decides which concepts and words count."""
        positives = [_best_clip(detector, example) for example in examples if example.positive][:MOST_CLIPS]
        negatives = [_best_clip(detector, example) for example in examples if not example.positive][:MOST_CLIPS]
        unlabelled = [clips(analysis)[0] for analysis in background[: max(0, FEWEST_OTHERS - len(negatives))]]
        misses = detector.probabilities(unlabelled) < detector.threshold
        others = [*negatives, *compress(unlabelled, misses)]
        topic = Topic.learn(kit, detector.keywords, detector.speech_weights, positives, others)
        profile = keyword_profile(detector.keywords, positives, others)

        positives, others = ([clip for clip in side if len(clip.picture.times)] for side in (positives, others))
        relatedness = relatedness_to(text_vector(PROMPT.format(kit.name)))
        rest = video_responses(others if positives else [])
        svm = ConceptSVM.fit(video_responses(positives), rest)
        held_out = list(_held_out(detector, positives, rest, relatedness))
        found = candidates(held_out, svm.weights if svm else relatedness, relatedness)
        return cls(
            detector, svm, convincing_bar(detector, svm, others[:FEWEST_OTHERS]), relatedness, topic, profile, found
        )

    def recount(self, analysis: Analysis, curation: Curation | None = None) -> Recounting:
        return self.recount_all([analysis], curation)[0]

    def recount_all(self, analyses: Sequence[Analysis], curation: Curation | None = None) -> list[Recounting]:
        """Many together cost much less than each alone."""
        pairs = zip(analyses, shortlists(self.detector, self.svm, analyses, self.bar), strict=True)
        return [self._recount(analysis, shortlist, curation or Curation()) for analysis, shortlist in pairs]

    def _recount(self, analysis: Analysis, shortlist: Shortlist, curation: Curation) -> Recounting:
        visual = visual_observations(
            shortlist.picture,
            shortlist.log_odds,
            self.svm.weights if self.svm else self.relatedness,
            curation.rulings([each.concept for each in self.candidates if each.proposed]),
            curation.shown_as,
            shortlist.concepts,
        )
        speech = speech_observations(analysis, self.topic.weights, self.topic.repairs)
        threshold = self.speech_threshold if curation.speech_threshold is None else curation.speech_threshold
        scored = [*visual, *self._sound(analysis)]
        convincing = [
            *(each for each in scored if each.importance >= CONVINCING),
            *(each for each in speech if each.importance > threshold),
            *text_observations(analysis, self.profile, self.detector.text_posterior),
        ]
        return Recounting.merge(convincing, scored or speech)

    @property
    def speech_threshold(self) -> float:
        return self.topic.threshold

    def _sound(self, analysis: Analysis) -> Iterator[Observation]:
        """The seconds that scored highest, where the sound channel votes for the video."""
        spans, scores = self.detector.sound_evidence(analysis)
        if len(scores):
            (start, end), score = spans[scores.argmax()].tolist(), float(scores.max())
            time = nearest_frame_time(analysis.picture.times, (start + end) / 2)
            yield Observation("sound", start, end, "sounds like the examples", score, score, time)

    def to_bytes(self) -> bytes:
        """All but the detector."""
        meta = {
            "concepts": concept_names(),
            "bias": self.svm.bias if self.svm else None,
            "bar": self.bar,
            "topic": asdict(self.topic),
            "profile": self.profile,
            "candidates": [asdict(each) for each in self.candidates],
        }
        arrays = {"relatedness": self.relatedness} | ({"weights": self.svm.weights} if self.svm else {})
        return archive.pack(KIND, meta, arrays, FORMAT)

    @classmethod
    def from_bytes(cls, data: bytes, detector: Detector) -> "Recounter":
        """A concept that has joined the vocabulary since training weighs nothing."""
        meta, arrays = archive.unpack(KIND, data, FORMAT)
        today = {name: realigned(array, meta["concepts"], concept_names()) for name, array in arrays.items()}
        svm = ConceptSVM(today["weights"], meta["bias"]) if "weights" in today else None
        found = (Candidate(**each | {"examples": tuple(map(tuple, each["examples"]))}) for each in meta["candidates"])
        return cls(
            detector, svm, meta["bar"], today["relatedness"], Topic(**meta["topic"]), meta["profile"], tuple(found)
        )


def _best_clip(detector: Detector, example: Example) -> Analysis:
    """The part of a long example that is most like the event, which its mean response would drown."""
    parts = clips(excerpt(example.analysis, *example.span))
    return parts[detector.clip_scores(parts).argmax()] if len(parts) > 1 else parts[0]


def _held_out(
    detector: Detector, positives: Sequence[Analysis], rest: np.ndarray, relatedness: np.ndarray
) -> Iterator[HeldOut]:
    """Each positive under an SVM that was trained without its video."""
    videos = sorted({clip.fingerprint for clip in positives})
    for fold in (set(videos[n::FOLDS]) for n in range(min(FOLDS, len(videos)))):
        svm = ConceptSVM.fit(video_responses([clip for clip in positives if clip.fingerprint not in fold]), rest)
        unseen = [clip for clip in positives if clip.fingerprint in fold]
        for clip, shortlist in zip(unseen, shortlists(detector, svm, unseen), strict=True):
            yield HeldOut(clip.fingerprint, shortlist, svm.weights if svm else relatedness)
