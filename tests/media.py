"""Small videos made of drawn pictures, which SigLIP finds by their names."""

import os
import subprocess
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from indexer import ffmpeg

SIZE = (320, 240)
SAMPLE_RATE = 16_000
H264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p"
CANVAS = (400, 300)


def house(pen):
    pen.rectangle((0, 230, 400, 300), "forestgreen")
    pen.rectangle((250, 55, 275, 120), "brown")
    pen.rectangle((110, 130, 290, 250), "wheat", "black", 2)
    pen.polygon([(90, 130), (200, 45), (310, 130)], "firebrick", "black", 2)
    pen.rectangle((182, 185, 218, 250), "saddlebrown")
    for left in (128, 236):
        pen.rectangle((left, 152, left + 36, 188), "lightcyan", "black", 3)


def car(pen):
    pen.rectangle((0, 215, 400, 300), "dimgray")
    pen.polygon([(115, 150), (155, 100), (255, 100), (295, 150)], "lightblue", "red", 8)
    pen.rounded_rectangle((55, 145, 350, 205), 20, "red")
    for x in (120, 285):
        pen.circle((x, 205), 30, "silver", "black", 14)


def sailboat(pen):
    pen.rectangle((0, 205, 400, 300), "royalblue")
    pen.polygon([(100, 200), (305, 200), (270, 240), (135, 240)], "saddlebrown")
    pen.line((200, 35, 200, 200), "black", 4)
    pen.polygon([(206, 40), (206, 188), (295, 188)], "white")
    pen.polygon([(194, 65), (194, 188), (120, 188)], "ivory")


def flower(pen):
    pen.line((200, 130, 200, 300), "darkgreen", 9)
    pen.ellipse((200, 225, 275, 250), "green")
    for angle in np.arange(7) * 2 * np.pi / 7:
        pen.circle((200 + 55 * np.cos(angle), 115 + 55 * np.sin(angle)), 30, "deeppink", "purple", 2)
    pen.circle((200, 115), 30, "gold")


def moon(pen):
    for x, y in np.random.default_rng(0).integers(0, CANVAS, (50, 2)).tolist():
        pen.circle((x, y), 2, "white")
    pen.circle((195, 150), 90, "lightyellow")
    pen.circle((240, 128), 80, "midnightblue")


def chessboard(pen):
    for row, column in np.ndindex(8, 8):
        x, y = 72 + 32 * column, 22 + 32 * row
        pen.rectangle((x, y, x + 32, y + 32), "black" if (row + column) % 2 else "white")


def smiley(pen):
    pen.circle((200, 150), 115, "yellow", "black", 5)
    for x in (160, 240):
        pen.ellipse((x - 11, 95, x + 11, 135), "black")
    pen.arc((130, 100, 270, 225), 20, 160, "black", 8)


def snowman(pen):
    pen.rectangle((0, 255, 400, 300), "snow")
    for y, radius in ((225, 58), (145, 43), (82, 31)):
        pen.circle((200, y), radius, "white", "gray", 2)
    pen.rectangle((180, 18, 220, 56), "black")
    pen.rectangle((166, 52, 234, 59), "black")
    pen.polygon([(200, 82), (200, 92), (236, 90)], "orange")
    for spot in ((189, 75), (211, 75), (200, 130), (200, 150), (200, 170)):
        pen.circle(spot, 4, "black")


PICTURES = {
    "house": (house, "skyblue"),
    "car": (car, "gainsboro"),
    "sailboat": (sailboat, "lightsalmon"),
    "flower": (flower, "palegreen"),
    "moon": (moon, "midnightblue"),
    "chessboard": (chessboard, "sienna"),
    "smiley face": (smiley, "mediumpurple"),
    "snowman": (snowman, "steelblue"),
}


class Scene(NamedTuple):
    """One shot. `picture` is a key of PICTURES, or a colour for a blank frame. `words` are drawn as a caption."""

    picture: str
    seconds: float = 2
    words: str = ""
    moving: bool = False  # a ball crosses the frame


def draw(picture, size=SIZE, words="", seed=0):
    """(height, width, 3) uint8. Each seed but 0 frames the picture a little differently."""
    paint, background = PICTURES.get(picture, (lambda pen: None, picture))
    image = Image.new("RGB", CANVAS, background)
    paint(ImageDraw.Draw(image))
    margins = np.random.default_rng(seed).uniform(0, 25, 4) * bool(seed)
    image = image.resize(size, Image.Resampling.BICUBIC, (*margins[:2], *(CANVAS - margins[2:])))
    if words:
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(min(size[1] / 10, 1.5 * size[0] / len(words)))
        pen.rectangle((0, 0.82 * size[1], *size), "black")
        pen.text((size[0] / 2, 0.91 * size[1]), words, "white", font, "mm")
    return np.asarray(image)


def film(scenes, size=SIZE, rate=10, seed=0):
    """The frames of the scenes, one after another. A bare name stands for a Scene."""
    for scene in (Scene(scene) if isinstance(scene, str) else scene for scene in scenes):
        still = draw(scene.picture, size, scene.words, seed)
        for number in range(round(scene.seconds * Fraction(rate))):
            yield with_ball(still, float(number / Fraction(rate))) if scene.moving else still


def with_ball(still, seconds):
    image = Image.fromarray(still)
    pen, centre = ImageDraw.Draw(image), (image.width * (0.15 + abs((seconds / 5 + 0.7) % 1.4 - 0.7)), image.height / 2)
    for ring in range(4):
        pen.circle(centre, image.height * (4 - ring) / 28, ("navy", "orange")[ring % 2])
    return np.asarray(image)


def tone(seconds, hertz=440):
    return 0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE)


def write_video(path, *scenes, sound=None, size=SIZE, rate=10, seed=0, options=H264):
    """Returns `path`. `sound` is a sound file or mono samples; `options` are ffmpeg's, for the output."""
    return write_frames(path, film(scenes, size, rate, seed), sound, rate, options)


def write_frames(path, frames, sound=None, rate=10, options=H264):
    frames = np.array(list(frames), np.uint8)
    inputs = f"-f rawvideo -pix_fmt rgb24 -s {frames.shape[2]}x{frames.shape[1]} -r {rate} -i pipe:".split()
    with tempfile.NamedTemporaryFile() as samples:
        if isinstance(sound, np.ndarray):
            sound.astype(np.float32).tofile(samples.name)
            inputs += ["-f", "f32le", "-ar", SAMPLE_RATE, "-i", samples.name]
        elif sound:
            inputs += ["-i", sound]
        return encode(path, *inputs, *options.split(), feed=frames.tobytes())


def write_sound(path, samples, options=""):
    inputs = f"-f f32le -ar {SAMPLE_RATE} -i pipe: {options}".split()
    return encode(path, *inputs, feed=samples.astype(np.float32).tobytes())


def encode(path, *arguments, feed=b""):
    """Runs ffmpeg. The file is dated a minute ago, so that the indexer does not wait to see whether it grows."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [ffmpeg.program("ffmpeg"), "-v", "error", "-y", *map(str, arguments), ffmpeg.address(path)]
    subprocess.run(command, input=feed, check=True)
    os.utime(path, (time.time() - 60,) * 2)
    return path
