"""Videos that tell their own time: each frame shows its number as bars, and the tone rises 100 Hz each second."""

import subprocess
from fractions import Fraction

import av
import numpy as np

from indexer import ffmpeg, files
from indexer.analysis import Analysis
from indexer.probe import probe
from medsite.models import VideoFile
from tests.medsite.stock import stock

BITS, BAR, HEIGHT = 12, 16, 96
RATE = 48_000
H264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p -g 150 -bf 2"


def write_clock(path, options, seconds=10, rate=25, first=0):
    """`options` are ffmpeg's, for the output."""
    numbers = first + np.arange(round(seconds * Fraction(rate)))
    bars = (255 * (numbers[:, None] >> np.arange(BITS) & 1)).astype(np.uint8)
    frames = bars.repeat(BAR, axis=1)[:, None].repeat(HEIGHT, axis=1)
    tone = f"aevalsrc=0.5*sin(2*PI*(400+100*floor(t+{first / Fraction(rate)}))*t):s={RATE}:d={seconds}"
    inputs = f"-f rawvideo -pix_fmt gray -s {BITS * BAR}x{HEIGHT} -r {rate} -i pipe: -f lavfi -i {tone}"
    command = [ffmpeg.program("ffmpeg"), "-v", "error", *inputs.split(), *options.split(), path]
    subprocess.run(command, input=frames.tobytes(), check=True)
    return path


def add_file(path, **media):
    """Puts a real file in the library, without analysing it."""
    facts = probe(path).media
    video = stock(Analysis(files.fingerprint(path), type(facts)(**{**vars(facts), **media})), path)
    size, modified_ns = files.stamp(path)
    VideoFile.objects.filter(video=video).update(size=size, modified_ns=modified_ns)
    return video


def frame_number(grey):
    row = np.asarray(grey)[len(grey) // 2]
    return sum(int(row[int((bit + 0.5) * len(row) / BITS)] > 100) << bit for bit in range(BITS))


def read_frames(file):
    """The time and number of each frame."""
    with av.open(file) as media:
        return [(frame.time, frame_number(frame.to_ndarray(format="gray"))) for frame in media.decode(video=0)]


def read_sound(file):
    """One channel, scaled so that the tone's amplitude is 1."""
    with av.open(file) as media:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in media.decode(audio=0)])
    return samples / (0.5 * 0.5**0.5)


def second_heard(samples, time):
    """The second of the clock whose tone sounds at `time`, or None in silence."""
    window = samples[round((time - 0.01) * RATE) :][: RATE // 50]
    return round((np.abs(np.fft.rfft(window, RATE)).argmax() - 400) / 100) if window.std() > 0.1 else None
