"""RapidOCR's two networks, run directly: its own pipeline takes longer to import than most videos take to read."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from indexer.cache import once
from indexer.siglip import gpu_providers, open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

STRIDE, LINE_HEIGHT = 32, 48  # fixed by the detector and by the recogniser
TEXT_PIXEL, TEXT_LINE, GROWTH = 0.3, 0.5, 1.6  # RapidOCR's settings for this detector
SMALL, STRETCH = 24, 1.25  # in a line under so many pixels high, the recogniser drops letters unless it is widened
WIDEST = 64 * LINE_HEIGHT


class Outline(NamedTuple):
    """A line of text in a picture, in pixels. It may slope."""

    x: float
    y: float
    width: float
    height: float
    degrees: float

    def corners(self) -> np.ndarray:
        """Bottom left, top left, top right and bottom right."""
        return cv2.boxPoints(((self.x, self.y), (self.width, self.height), self.degrees))

    def scaled(self, factor: float) -> "Outline":
        return Outline(self.x * factor, self.y * factor, self.width * factor, self.height * factor, self.degrees)


def detect(grey: np.ndarray, area: tuple[slice, slice]) -> list[Outline]:
    """The whole lines in an area of a picture. If one runs out of its side, the rest of those rows is searched too."""
    (top, bottom, _), (left, right, _) = (part.indices(size) for part, size in zip(area, grey.shape, strict=True))
    lines = [
        line._replace(x=line.x + left, y=line.y + top)
        for line in _outlines(grey[area])
        if (top == 0 or line.y > line.height / 3) and (bottom == len(grey) or line.y + line.height / 3 < bottom - top)
    ]
    for line in lines:
        reach = (line.width + line.height) / 2
        if (left > 0 and line.x - reach < left) or (right < grey.shape[1] and line.x + reach > right):
            return detect(grey, (area[0], slice(None)))
    return lines


def has_text(grey: np.ndarray) -> bool:
    return any(_outlines(grey))


def _outlines(grey: np.ndarray) -> Iterator[Outline]:
    """The lines that are wider than they are tall."""
    height, width = grey.shape
    padded = np.pad(grey, ((0, -height % STRIDE), (0, -width % STRIDE)), "edge")
    chances = _run(_detector(), padded)[0, :height, :width]
    contours, _ = cv2.findContours((chances > TEXT_PIXEL).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for contour in contours:
        (x, y), (long, short), degrees = cv2.minAreaRect(contour)
        turns = round(degrees / 90)
        if turns % 2:
            long, short = short, long
        left, top, across, down = cv2.boundingRect(contour)
        patch = chances[top : top + down, left : left + across]
        if long > short >= 2 and patch[patch > TEXT_PIXEL].mean() > TEXT_LINE:
            # The network marks a line's core, which falls short of its edge by area * GROWTH / perimeter.
            long, short = long + 1, short + 1
            margins = long * short * GROWTH / (long + short)
            yield Outline(x + 0.5, y + 0.5, long + margins, short + margins, degrees - 90 * turns)


def recognise(grey: np.ndarray, outline: Outline) -> tuple[str, float]:
    """The line's text, and the mean probability of its characters."""
    session, alphabet = _recogniser()
    stretch = STRETCH if outline.height < SMALL else 1
    width = min(round(stretch * LINE_HEIGHT * outline.width / outline.height), WIDEST)
    upright = np.array([[0, LINE_HEIGHT], [0, 0], [width, 0]], np.float32)
    warp = cv2.getAffineTransform(outline.corners()[:3], upright)
    strip = cv2.warpAffine(grey, warp, (width, LINE_HEIGHT), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    chances = _run(session, strip)
    best = chances.argmax(axis=1)
    kept = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))  # neither a blank nor a repeat
    text = "".join(alphabet[index] for index in best[kept])
    return " ".join(text.split()), float(chances[kept, best[kept]].mean()) if text else 0.0


def _run(session: "InferenceSession", grey: np.ndarray) -> np.ndarray:
    values = grey.astype(np.float32) / 127.5 - 1
    return session.run(None, {"x": np.stack([values] * 3)[None]})[0][0]


@once
def _detector() -> "InferenceSession":
    return _open("det")


@once
def _recogniser() -> tuple["InferenceSession", list[str]]:
    session = _open("rec")
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _open(task: str) -> "InferenceSession":
    path = Path(str(files("rapidocr"))) / "models" / f"PP-OCRv6_{task}_small.onnx"
    return open_session(path, gpu_providers())
