"""How well and how cheaply screen text is read: known captions are drawn over your footage, enlarged to 1080p.

The peer is RapidOCR's own pipeline on one frame every two seconds.
"""

import argparse
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from indexer import ffmpeg, terms
from indexer.analysis import Phrase
from indexer.concepts import vocabulary
from indexer.screen_text import FRAMES_PER_SECOND, ScreenReader

WIDTH, HEIGHT, SECONDS = 1920, 1080, 45
SIZES = (16, 20, 28, 40, 64, 110)  # of the font, in pixels
FONTS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSerif.ttf")
STYLES = ("outlined", "boxed", "shadowed", "moving")


class Caption(NamedTuple):
    frames: range
    text: str
    font: ImageFont.FreeTypeFont
    style: str
    left: int
    top: int


def captions(random: np.random.Generator, count: int) -> Iterator[Caption]:
    """One at a time, with pauses. Some are followed at once by a twin with another number."""
    first = 0
    while first < count - 8:
        size, style = int(random.choice(SIZES)), str(random.choice(STYLES, p=[0.3, 0.3, 0.25, 0.15]))
        font = ImageFont.truetype(str(random.choice(FONTS)), size)
        words = " ".join(vocabulary()[row].name for row in random.integers(len(vocabulary()), size=3)).split()
        text = " ".join(words[: 2 if size > 64 else 5]).capitalize()
        left = int(random.uniform(0.2, 0.9) * (WIDTH - font.getlength(text + " 00")))
        top = int(random.uniform(50, HEIGHT - 2 * size))
        for number in random.choice(10, 1 + (style != "moving" and random.random() < 0.3), replace=False):
            last = min(count, first + int(random.integers(6 if style == "moving" else 2, 8)))
            yield Caption(range(first, last), f"{text} {number}", font, style, left, top)
            first = last
        first += int(random.integers(0, 3))


def captioned(path: Path, seed: int) -> tuple[list[np.ndarray], list[Caption]]:
    filters = f"fps={FRAMES_PER_SECOND},format=gray,scale={WIDTH}:{HEIGHT}"
    output = ffmpeg.open_input(path, t=SECONDS).output("pipe:", format="rawvideo", vf=filters)
    pixels = subprocess.run(ffmpeg.command(output), capture_output=True, check=True).stdout
    return draw(list(np.frombuffer(pixels, np.uint8).reshape(-1, HEIGHT, WIDTH)), seed)


def draw(frames: list[np.ndarray], seed: int) -> tuple[list[np.ndarray], list[Caption]]:
    truth = [caption for caption in captions(np.random.default_rng(seed), len(frames)) if caption.frames]
    for shown, text, font, style, left, top in truth:
        for step, number in enumerate(shown):
            image = Image.fromarray(frames[number])
            pen, place = ImageDraw.Draw(image), (left - 25 * step * (style == "moving"), top)
            if style in ("boxed", "moving"):
                pen.rectangle(np.add(pen.textbbox(place, text, font), [-9, -9, 9, 9]).tolist(), 40)
            elif style == "shadowed":
                pen.text(np.add(place, 1 + font.size // 24).tolist(), text, 0, font)
            pen.text(
                place, text, 240, font, stroke_width=int(1 + font.size // 24) * (style == "outlined"), stroke_fill=0
            )
            compressed = cv2.imencode(".jpg", np.asarray(image), [cv2.IMWRITE_JPEG_QUALITY, 50])[1]
            frames[number] = cv2.imdecode(compressed, cv2.IMREAD_GRAYSCALE)
    return frames, truth


def recount(frames: list[np.ndarray]) -> tuple[Phrase, ...]:
    reader = ScreenReader()
    for number, frame in enumerate(frames):
        reader.feed(number / FRAMES_PER_SECOND, frame)
    return reader.finish(len(frames) / FRAMES_PER_SECOND)


def rapidocr(frames: list[np.ndarray]) -> Iterator[Phrase]:
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    for number in range(0, len(frames), 2 * FRAMES_PER_SECOND):
        now = number / FRAMES_PER_SECOND
        yield Phrase(now - 1, now + 1, " ".join(engine(frames[number]).txts or ()), 1, (0, 0, 1, 1))


def judge(caption: Caption, found: tuple[Phrase, ...]) -> tuple[float, float]:
    """The share of its words that were read while it showed, and the larger error of the best phrase's two ends."""
    start, end = ((edge - 0.5) / FRAMES_PER_SECOND for edge in (caption.frames.start, caption.frames.stop))
    words = set(terms.words(caption.text))
    matches = [(words & set(terms.words(each.text)), each) for each in found if each.start < end and each.end > start]
    if not (read := set().union(*(shared for shared, _ in matches))):
        return 0, np.nan
    _, best = max(matches, key=lambda match: len(match[0]))
    return len(read) / len(words), max(abs(best.start - start), abs(best.end - end))


def report(reader: Callable, videos: list[tuple[list[np.ndarray], list[Caption]]]) -> None:
    judged, spent = defaultdict(list), 0.0
    for frames, truth in videos:
        began = time.process_time()
        found = tuple(reader(frames))
        spent += time.process_time() - began
        for caption in truth:
            for kind in "all", caption.style, f"{caption.font.size:3} px":
                judged[kind].append(judge(caption, found))
    print(
        f"\n{reader.__name__}: {spent:.1f} CPU s for {sum(len(frames) for frames, _ in videos) / FRAMES_PER_SECOND} s"
    )
    print("| Captions | Count | Words read | Wholly read | Timed within 0.5 s |\n|---|---|---|---|---|")
    for kind, rows in sorted(judged.items()):
        shares, errors = np.array(rows).T
        figures = (f"{np.mean(each):.2f}" for each in (shares, shares == 1, errors <= 0.5))
        print(f"| {kind} | {len(rows)} | {' | '.join(figures)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path, help=f"the first {SECONDS} s of each is used")
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    videos = [captioned(path, options.seed + number) for number, path in enumerate(options.videos)]
    for reader in recount, rapidocr:
        report(reader, videos)


if __name__ == "__main__":
    main()
