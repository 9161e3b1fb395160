"""The screen text channel. A line is read once, and then followed by its strokes until it goes.

Writing that holds still for two frames is looked for at once, in fine detail and, for large titles, in a tiny picture.
Writing that moves is looked for in a picture of middling size every few seconds.
"""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer import ocr, phrases
from indexer.analysis import Box, Phrase
from indexer.imprint import Imprint
from indexer.strokes import Area, Suspect, Watch, area_of, find_strokes, shrink, widen

FRAMES_PER_SECOND = 2
FINE, COARSE, TINY = 960, 480, 160  # the longer side, in pixels
# The gate is stricter where leaves, crowds and spokes are likelier to pass for writing.
FINE_DENSITY, COARSE_DENSITY, TINY_DENSITY = 0.14, 0.17, 0.22
SWEEP_SECONDS = 2.0
LEAST_CONFIDENCE = 0.9  # as in ISOMER
CLEAR_HEIGHT = 13  # the detector finds only scraps of a smaller line on a busy background
LEAST_HEIGHT, LEAST_CHARACTERS = 10, 2  # a smaller line is illegible, and a lone character is usually a shape


class _Frame(NamedTuple):
    since: float  # it stands for the time from here, half-way from the frame before
    grey: np.ndarray
    fine: np.ndarray
    strokes: np.ndarray
    tiny: np.ndarray


class _Line(NamedTuple):
    reading: Phrase
    imprint: Imprint

    @property
    def sure(self) -> bool:
        return (
            self.reading.confidence >= LEAST_CONFIDENCE and sum(map(str.isalnum, self.reading.text)) >= LEAST_CHARACTERS
        )

    def is_in(self, grey: np.ndarray, neighbour: np.ndarray) -> bool:
        """A mere shape is followed too, so that it is not read again, but its small changes are no news."""
        return self.imprint.stays(grey) and not (self.sure and self.imprint.changed(grey, neighbour))


class ScreenReader:
    """Works one frame behind, since the next frame shows what holds still."""

    def __init__(self) -> None:
        self._waiting: _Frame | None = None
        self._time = 0.0
        self._swept = -SWEEP_SECONDS
        self._past: deque[_Frame] = deque(maxlen=int(SWEEP_SECONDS * FRAMES_PER_SECOND) + 1)
        self._fine, self._coarse, self._tiny = Watch(FINE_DENSITY), Watch(COARSE_DENSITY), Watch(TINY_DENSITY)
        self._showing: list[_Line] = []
        self._readings: list[Phrase] = []

    def feed(self, time: float, frame: np.ndarray) -> None:
        """The next (height, width) grey frame. All have one size, and the caller must not change them afterwards."""
        fine = shrink(frame, FINE)
        since = (self._time + time) / 2 if self._waiting else time
        following = _Frame(since, frame, fine, find_strokes(fine), shrink(fine, TINY))
        if self._waiting:
            self._read(self._waiting, following)
        self._waiting, self._time = following, time

    def finish(self, duration: float) -> tuple[Phrase, ...]:
        if last := self._waiting:
            self._read(last, self._past[-1] if self._past else last)
        for line in self._showing:
            self._end(line, max(duration, self._time))
        return phrases.group(self._readings, gap=SWEEP_SECONDS)

    def _read(self, frame: _Frame, following: _Frame) -> None:
        self._past.append(frame)
        self._follow_lines(frame, following)
        self._find_lines(frame, following)

    def _follow_lines(self, frame: _Frame, following: _Frame) -> None:
        showing, self._showing = self._showing, []
        for line in showing:
            if line.is_in(frame.grey, following.grey):
                self._showing.append(line)
            elif line.sure:
                self._end(line, frame.since)
                for watch in self._fine, self._coarse, self._tiny:
                    watch.seen[area_of(line.reading.box, watch.seen.shape)] = 0

    def _find_lines(self, frame: _Frame, following: _Frame) -> None:
        for suspect in self._fine.suspects(frame.fine, frame.strokes & following.strokes, widen(frame.strokes)):
            if _is_promising(frame.fine, suspect):
                self._look(frame, frame.fine, suspect.area, following)
        strokes = self._unread_strokes(frame.tiny)
        for suspect in self._tiny.suspects(frame.tiny, strokes & find_strokes(following.tiny), widen(strokes)):
            self._look(frame, frame.tiny, suspect.area, following)
        if frame.since - self._swept >= SWEEP_SECONDS:
            coarse = shrink(frame.fine, COARSE)
            strokes = self._unread_strokes(coarse)
            for suspect in self._coarse.suspects(coarse, strokes, widen(strokes)):
                self._swept = frame.since
                if _is_promising(coarse, suspect):
                    self._look(frame, coarse, suspect.area, following)

    def _unread_strokes(self, picture: np.ndarray) -> np.ndarray:
        strokes = find_strokes(picture)
        for line in self._showing:
            strokes[area_of(line.reading.box, strokes.shape)] = 0
        return strokes

    def _look(self, frame: _Frame, picture: np.ndarray, area: Area, following: _Frame) -> None:
        """`picture` is the frame at some scale. Rows with small lines are looked at again in more detail."""
        scale = max(frame.grey.shape) / max(picture.shape)
        small = []
        for found in ocr.detect(picture, area):
            if found.height < CLEAR_HEIGHT and scale > 1:
                small.append(found)
            elif found.height * scale >= LEAST_HEIGHT:
                self._add(frame, found.scaled(scale), following)
        if small:
            finer = frame.fine if picture.size < frame.fine.size else frame.grey
            zoom = max(finer.shape) / max(picture.shape)
            heights = [found.y for found in small]
            rows = slice(max(0, int((min(heights) - CLEAR_HEIGHT) * zoom)), int((max(heights) + CLEAR_HEIGHT) * zoom))
            self._look(frame, finer, (rows, slice(int(area[1].start * zoom), int(area[1].stop * zoom))), following)

    def _add(self, frame: _Frame, outline: ocr.Outline, following: _Frame) -> None:
        corners = (outline.corners() / frame.grey.shape[::-1]).clip(0, 1).round(4)
        box = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        if any(_covers(line.reading.box, box) for line in self._showing if line.sure):
            return
        reading = Phrase(frame.since, frame.since, *ocr.recognise(frame.grey, outline), box)
        line = _Line(reading, Imprint(box, frame.grey, following.grey))
        for earlier, before in pairwise([*reversed(self._past), self._past[0]][1:]):
            if not line.is_in(earlier.grey, before.grey):
                break
            line = line._replace(reading=reading._replace(start=earlier.since))
        for part in [other for other in self._showing if _covers(box, other.reading.box)]:
            if line.sure or not part.sure:
                self._showing = [other for other in self._showing if other is not part]
                self._end(part, line.reading.start)
        self._showing.append(line)

    def _end(self, line: _Line, time: float) -> None:
        if line.sure and time > line.reading.start:
            self._readings.append(line.reading._replace(start=round(line.reading.start, 3), end=round(time, 3)))


def _is_promising(picture: np.ndarray, suspect: Suspect) -> bool:
    """Most suspects are no writing, and where their cores are small the detector can say so from those alone."""
    if sum(picture[core].size for core in suspect.cores) > picture[suspect.area].size / 2:
        return True
    return any(ocr.has_text(picture[core]) for core in suspect.cores)


def _covers(outer: Box, inner: Box) -> bool:
    """Whether `inner` is on the same row, and reaches no more than about a letter beyond `outer`."""
    left, top, right, bottom = inner
    slack = (bottom - top) / 3
    return outer[1] < (top + bottom) / 2 < outer[3] and outer[0] - slack < left and right < outer[2] + slack
