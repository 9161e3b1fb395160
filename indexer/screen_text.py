"""The screen text channel. A line is read once, and then followed by its strokes until it goes.

Writing that holds still for two frames is looked for at once, in fine detail. Writing that moves, or is very large,
is looked for in a smaller picture every few seconds.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from indexer import ocr, phrases
from indexer.analysis import Box, Phrase
from indexer.strokes import Area, Watch, find_strokes, shrink, widen

FRAMES_PER_SECOND = 2
FINE, COARSE = 960, 480  # the longer side, in pixels
SWEEP_SECONDS = 2.0
LEAST_CONFIDENCE = 0.9  # as in ISOMER
LEAST_HEIGHT, LEAST_CHARACTERS = 10, 2  # a smaller line is illegible, and a lone character is usually a shape
STAYS, PART_STAYS = 0.7, 0.45  # the share of its strokes that a line keeps while it stays: overall, and in each part


class _Frame(NamedTuple):
    since: float  # it stands for the time from here, half-way from the frame before
    grey: np.ndarray
    fine: np.ndarray
    strokes: np.ndarray


@dataclass
class _Line:
    reading: Phrase
    area: Area  # in the fine picture
    strokes: np.ndarray

    def is_in(self, strokes: np.ndarray) -> bool:
        """Parts about a letter wide are tested too, so that "Round 2" ends "Round 1"."""
        parts = np.arange(0, self.strokes.shape[1], max(1, len(self.strokes) // 2))
        had, has = (
            np.add.reduceat(np.count_nonzero(marks, axis=0), parts)
            for marks in (self.strokes, self.strokes & strokes[self.area])
        )
        return bool(has.sum() > STAYS * had.sum() and (has >= PART_STAYS * had)[had > had.mean() / 2].all())


class ScreenReader:
    """Works one frame behind, since the next frame shows what holds still."""

    def __init__(self) -> None:
        self._waiting: _Frame | None = None
        self._time = 0.0
        self._swept = -SWEEP_SECONDS
        self._past: deque[tuple[float, np.ndarray]] = deque(maxlen=int(SWEEP_SECONDS * FRAMES_PER_SECOND) + 1)
        self._fine, self._coarse = Watch(), Watch()
        self._showing: list[_Line] = []
        self._readings: list[Phrase] = []

    def feed(self, time: float, frame: np.ndarray) -> None:
        """The next (height, width) grey frame. All have one size, and the caller must not change them afterwards."""
        fine = shrink(frame, FINE)
        strokes = find_strokes(fine)
        if self._waiting:
            self._read(self._waiting, strokes)
        self._waiting = _Frame((self._time + time) / 2 if self._waiting else time, frame, fine, strokes)
        self._time = time

    def finish(self, duration: float) -> tuple[Phrase, ...]:
        if last := self._waiting:
            self._read(last, np.zeros_like(last.strokes) if self._past else last.strokes)
        for line in self._showing:
            self._end(line, max(duration, self._time))
        return phrases.group(self._readings, gap=SWEEP_SECONDS)

    def _read(self, frame: _Frame, following: np.ndarray) -> None:
        present = widen(frame.strokes)
        self._past.append((frame.since, present))
        showing, self._showing = self._showing, []
        for line in showing:
            if line.is_in(present):
                self._showing.append(line)
            else:
                self._end(line, frame.since)
                self._fine.seen[line.area[0]] = 0

        for area in self._fine.new_areas(frame.fine, frame.strokes & following, present):
            self._look(frame, frame.fine, area, following)
        if frame.since - self._swept >= SWEEP_SECONDS:
            coarse = shrink(frame.fine, COARSE)
            strokes = find_strokes(coarse)
            for line in self._showing:
                strokes[_area(line.reading.box, strokes.shape)] = 0
            for area in self._coarse.new_areas(coarse, strokes, widen(strokes)):
                self._swept = frame.since
                self._look(frame, coarse, area, following)

    def _look(self, frame: _Frame, picture: np.ndarray, area: Area, following: np.ndarray) -> None:
        """`picture` is the frame at some scale."""
        for found in ocr.detect(picture, area):
            outline = found.scaled(max(frame.grey.shape) / max(picture.shape))
            if outline.height >= LEAST_HEIGHT:
                self._add(frame, outline, following)

    def _add(self, frame: _Frame, outline: ocr.Outline, following: np.ndarray) -> None:
        corners = (outline.corners() / frame.grey.shape[::-1]).clip(0, 1).round(4)
        box = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        if any(_covers(line.reading.box, box) for line in self._showing if line.reading.confidence >= LEAST_CONFIDENCE):
            return
        area = _area(box, frame.fine.shape)
        line = _Line(
            Phrase(frame.since, frame.since, *ocr.recognise(frame.grey, outline), box), area, frame.strokes[area].copy()
        )
        steady = line.strokes & following[area]
        if np.count_nonzero(steady) > np.count_nonzero(line.strokes) / 2:
            line.strokes = steady  # without those of a moving background
        for since, present in reversed(self._past):
            if not line.is_in(present):
                break
            line.reading = line.reading._replace(start=since)
        for part in [other for other in self._showing if _covers(box, other.reading.box)]:
            if line.reading.confidence >= LEAST_CONFIDENCE or part.reading.confidence < LEAST_CONFIDENCE:
                self._showing = [other for other in self._showing if other is not part]
                self._end(part, line.reading.start)
        self._showing.append(line)

    def _end(self, line: _Line, time: float) -> None:
        start, _, text, confidence, _ = line.reading
        if time > start and confidence >= LEAST_CONFIDENCE and sum(map(str.isalnum, text)) >= LEAST_CHARACTERS:
            self._readings.append(line.reading._replace(start=round(start, 3), end=round(time, 3)))


def _area(box: Box, shape: tuple[int, ...]) -> Area:
    left, top, right, bottom = box
    return np.s_[int(top * shape[0]) : int(bottom * shape[0]) + 1, int(left * shape[1]) : int(right * shape[1]) + 1]


def _covers(outer: Box, inner: Box) -> bool:
    """Whether `inner` is on the same row, and reaches no more than about a letter beyond `outer`."""
    left, top, right, bottom = inner
    slack = (bottom - top) / 3
    return outer[1] < (top + bottom) / 2 < outer[3] and outer[0] - slack < left and right < outer[2] + slack
