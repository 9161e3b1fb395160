"""From single readings of lines of screen text to phrases, each with one time span and one box."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from indexer import terms
from indexer.analysis import Box, Phrase

TOGETHER = 0.75  # seconds; lines that start and end within a frame or so of each other came and went together
SURE, ALIKE = 0.98, 0.8  # two readings this sure differ because the text does; less sure ones need only be this alike


def group(lines: Iterable[Phrase], gap: float) -> tuple[Phrase, ...]:
    """Readings of one line up to `gap` seconds apart are joined, and then neighbouring lines."""
    groups: list[list[Phrase]] = []
    for line in _join_readings(lines, gap):
        recent = len(groups)
        while recent and line.start - groups[recent - 1][-1].start <= TOGETHER:
            recent -= 1
        merged, apart = [], []
        for others in groups[recent:]:
            if any(_together(line, other) for other in others):
                merged += others
            else:
                apart.append(others)
        groups[recent:] = [*apart, [*merged, line]]
    return tuple(sorted(map(_phrase, groups), key=lambda phrase: (phrase.start, phrase.box[1], phrase.box[0])))


def _join_readings(lines: Iterable[Phrase], gap: float) -> list[Phrase]:
    joined: list[Phrase] = []
    recent: list[int] = []
    for line in sorted(lines):
        recent = [index for index in recent if line.start - joined[index].end <= gap]
        for index in recent:
            if best := _better_reading(earlier := joined[index], line):
                joined[index] = best._replace(start=earlier.start, end=max(earlier.end, line.end))
                break
        else:
            recent.append(len(joined))
            joined.append(line)
    return joined


def _better_reading(earlier: Phrase, later: Phrase) -> Phrase | None:
    """None if they are readings of different lines."""
    first, second = ("".join(terms.words(line.text)) for line in (earlier, later))
    if earlier.end > later.start + TOGETHER:  # both are on screen at once
        if max(_gaps(earlier.box, later.box)) > 0:
            return None
        if first in second or second in first:  # one is a scrap of the other
            return earlier if len(first) >= len(second) else later
    if min(earlier.confidence, later.confidence) >= SURE:
        same = first == second
    else:
        same_numbers = [*filter(str.isdigit, first)] == [*filter(str.isdigit, second)]
        same = same_numbers and SequenceMatcher(None, first, second).ratio() >= ALIKE
    return max(earlier, later, key=lambda reading: reading.confidence) if same else None


def _gaps(one: Box, other: Box) -> tuple[float, float]:
    """Across and down; negative where the boxes overlap."""
    return max(one[0], other[0]) - min(one[2], other[2]), max(one[1], other[1]) - min(one[3], other[3])


def _together(one: Phrase, other: Phrase) -> bool:
    height = min(one.box[3] - one.box[1], other.box[3] - other.box[1])
    in_step = max(abs(one.start - other.start), abs(one.end - other.end)) <= TOGETHER
    overlap = min(one.end, other.end) > max(one.start, other.start)
    return in_step and overlap and max(_gaps(one.box, other.box)) < height


def _phrase(lines: list[Phrase]) -> Phrase:
    rows: list[list[Phrase]] = []
    for line in sorted(lines, key=lambda line: line.box[1] + line.box[3]):
        if rows and (line.box[1] + line.box[3]) / 2 < rows[-1][0].box[3]:
            rows[-1].append(line)
        else:
            rows.append([line])
    lefts, tops, rights, bottoms = zip(*(line.box for line in lines), strict=True)
    return Phrase(
        start=min(line.start for line in lines),
        end=max(line.end for line in lines),
        text=terms.join(line.text for row in rows for line in sorted(row, key=lambda line: line.box[0])),
        confidence=round(sum(line.confidence for line in lines) / len(lines), 3),
        box=(min(lefts), min(tops), max(rights), max(bottoms)),
    )
