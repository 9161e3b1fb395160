"""Labels and the library as a lesson of bounded size, whatever their number, length and order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

import numpy as np

from detection.channels.keywords import KeywordChannel
from detection.clips import CLIP_SECONDS, clips, excerpt, tiles
from detection.examples import Example
from detection.fisher import Codebook
from detection.guide import Guide
from detection.kit import EventKit
from detection.lesson import BACKGROUND, Item, Lesson
from detection.locating import best_clips
from indexer.analysis import Analysis

MAX_NEGATIVES = 1000  # clips; as many as each of the paper's HCRFs sees
WANTED_NEGATIVES = 300  # background makes up the number
LABEL_WORTH = 2  # clips of background, which may hide a positive, that one labelled negative replaces
MAX_LIBRARY = 2000
ENOUGH_POSITIVES = 5  # from here on, the library's best hits add nothing to the examples

Thing = TypeVar("Thing")


def first_lesson(
    kit: EventKit,
    examples: Sequence[Example],
    background: Sequence[Analysis],
    codebooks: Mapping[str, Codebook],
    seed: int,
) -> Lesson:
    """The background is not yet sifted for unlabelled positives."""
    random = np.random.default_rng(seed)
    labels: dict[str, list[Example]] = defaultdict(list)
    for example in sorted(examples, key=lambda example: (example.analysis.fingerprint, example.span, example.label)):
        labels[example.analysis.fingerprint].append(example)

    positives, negatives, unlabelled = [], defaultdict(list), []
    for group in labels.values():
        marked = [example for example in group if example.marked]
        shown = [example for example in marked if example.positive]
        for example in shown or [example for example in group if example.positive]:
            positives += _positive_items(example)
        for example in group:
            if not example.positive:
                found = _clear_of(shown, example.analysis, *example.span)
                negatives[example.label].append([Item(clip, example.label, example.key) for clip in found])
        if len(marked) == len(group):
            unlabelled.append(_clear_of(marked, group[0].analysis, 0, np.inf))
    others = {analysis.fingerprint: analysis for analysis in background if analysis.fingerprint not in labels}
    unlabelled += [clips(others[fingerprint]) for fingerprint in sorted(others)]

    against = _evenly(negatives["near-miss"], MAX_NEGATIVES // 2, random)
    against += _evenly(negatives["negative"], MAX_NEGATIVES - len(against), random)
    library = _evenly(unlabelled, MAX_LIBRARY, random)
    guide = _guide(kit, positives, against, library)
    located = best_clips(guide, KeywordChannel.of(kit, library), [item.clip for item in positives])
    positives = [item._replace(clip=clip) for item, clip in zip(positives, located, strict=True)]
    stand_ins = library[: max(0, WANTED_NEGATIVES - LABEL_WORTH * len(against))]
    against += [Item(clip, BACKGROUND, str(number)) for number, clip in enumerate(stand_ins)]
    return Lesson(kit, guide, positives + against, library, codebooks, seed)


def _guide(kit: EventKit, positives: list[Item], negatives: list[Item], library: list[Analysis]) -> Guide:
    videos = [item.clip for item in positives if item.trains and len(item.clip.picture.times)]
    others = [*library, *(item.clip for item in negatives)]
    guide = Guide.of(kit, [*others, *videos])
    if videos:
        usual = guide.fits(others[:: 1 + len(others) // WANTED_NEGATIVES])
        guide = guide.tested_on([guide.fits(clips(video)) for video in videos], usual)
    return guide.with_feedback(library, len(videos)) if len(videos) < ENOUGH_POSITIVES else guide


def _positive_items(example: Example) -> list[Item]:
    analysis, (start, end) = example.analysis, example.span
    if not example.marked or end - start > CLIP_SECONDS:
        return [Item(excerpt(analysis, start, end), "positive", example.key)]
    first = max(0.0, min((start + end - CLIP_SECONDS) / 2, analysis.media.duration - CLIP_SECONDS))
    return [
        Item(excerpt(analysis, start, end), "positive", example.key, tests=False),
        Item(excerpt(analysis, first, first + CLIP_SECONDS), "positive", example.key, trains=False),
    ]


def _clear_of(marked: Sequence[Example], analysis: Analysis, start: float, end: float) -> list[Analysis]:
    """The clips of a span that touch none of the marked spans."""
    return [
        excerpt(analysis, first, last)
        for first, last in tiles(start, min(end, analysis.media.duration))
        if not any(example.span[0] < last and example.span[1] > first for example in marked)
    ]


def _evenly(groups: Sequence[Sequence[Thing]], count: int, random: np.random.Generator) -> list[Thing]:
    """A random sample that takes one from every group before a second from any."""
    shuffled = [[groups[g][i] for i in random.permutation(len(groups[g]))] for g in random.permutation(len(groups))]
    return list(islice((thing for thing in chain.from_iterable(zip_longest(*shuffled)) if thing is not None), count))
