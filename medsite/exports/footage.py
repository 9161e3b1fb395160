"""Evidence as video: a clip for each cut, or all of them in one reel."""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

from ffmpeg import input as raw_input
from ffmpeg import output

from indexer import ffmpeg
from indexer.errors import RecountError
from medsite.exports import file_stem
from medsite.exports.cuts import Cut, evidence_cuts, sequence_rate
from medsite.exports.shapes import Result
from medsite.media import tracks
from medsite.media.source import Source, find_source
from medsite.media.tracks import SAMPLE_RATE

# Somebody waits while these are encoded. A timeline has no such limit.
MOST_MINUTES, MOST_CUTS = 30, 500
PATIENCE = 20  # seconds of encoding for each second of footage, after which ffmpeg counts as hung
QUALITY = {**tracks.H264, **tracks.NO_TAGS, "crf": 18}
LARGEST_FRAME = (1920, 1920)
FRAME_WITHOUT_PICTURE = (640, 360)


def write_clips(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    """A zip of MP4s, each at its source's own shape and rate, numbered in the results' order."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(out, "w") as archive:
        for number, (cut, source) in enumerate(_cuts_and_sources(results), 1):
            extension = "mp4" if source.streams.video else "m4a"
            clip = Path(folder, f"{number:03}-{file_stem(cut.path.stem)}-{int(cut.start)}s.{extension}")
            with source.opened(float(cut.start), float(cut.start + cut.duration)) as opened:
                streams = []
                if track := source.streams.video:
                    size = source.size_within(*LARGEST_FRAME)
                    streams.append(
                        tracks.picture(opened, track, float(cut.start), cut.last - cut.first, cut.rate, size)
                    )
                if source.streams.audio:
                    streams.append(tracks.sound(opened, float(cut.start), round(cut.duration * SAMPLE_RATE)))
                plan = output(*streams, ffmpeg.address(clip), movflags="faststart", **QUALITY, **tracks.AAC)
                source.run(plan, _timeout(cut.duration))
            archive.write(clip, clip.name)
            clip.unlink()


def write_reel(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    """One MP4 in the largest source's shape. Others are fitted into it, and a sound file plays over black."""
    pairs = _cuts_and_sources(results)
    rate = sequence_rate([cut for cut, _ in pairs])
    sizes = (source.size_within(*LARGEST_FRAME) for _, source in pairs if source.streams.video)
    size = max(sizes, key=lambda size: size[0] * size[1], default=FRAME_WITHOUT_PICTURE)
    with tempfile.TemporaryDirectory() as folder:
        picture, sound, reel = (Path(folder, name) for name in ("picture.h264", "sound.pcm", "reel.mp4"))
        # Bare H.264 and bare samples join end to end, so no cut can put the sound out of step.
        frames = 0
        with picture.open("wb") as pictures, sound.open("wb") as sounds:
            for cut, source in pairs:
                count = max(1, round(cut.duration * rate))
                samples = round((frames + count) / rate * SAMPLE_RATE) - round(frames / rate * SAMPLE_RATE)
                frames += count
                pictures.write(_reel_picture(cut, source, count, rate, size))
                sounds.write(_reel_sound(cut, source, samples))
        streams = (
            raw_input(ffmpeg.address(picture), f="h264", r=rate),
            raw_input(ffmpeg.address(sound), f="s16le", ar=SAMPLE_RATE, ac=2),
        )
        plan = output(*streams, ffmpeg.address(reel), vcodec="copy", movflags="faststart", **tracks.AAC)
        ffmpeg.run(ffmpeg.command(plan), reel, _timeout(frames / rate))
        with reel.open("rb") as finished:
            shutil.copyfileobj(finished, out)


def _reel_picture(cut: Cut, source: Source, frames: int, rate: Fraction, size: tuple[int, int]) -> bytes:
    with source.opened(float(cut.start), float(cut.start + cut.duration)) as opened:
        stream: Any
        if track := source.streams.video:
            stream = tracks.picture(opened, track, float(cut.start), frames, rate, source.size_within(*size, True))
        else:
            stream = raw_input(f"color=black:size=2x2:rate={rate}", f="lavfi").filter("trim", end_frame=frames)
        stream = stream.filter("scale", out_color_matrix="bt709", out_range="tv").filter("pad", *size, -1, -1)
        stream = stream.filter("setparams", color_primaries="bt709", color_trc="bt709", colorspace="bt709")
        # A bare stream has no timestamps, so its frames must not be reordered.
        return source.run(stream.output("pipe:", f="h264", bf=0, **QUALITY), _timeout(cut.duration))


def _reel_sound(cut: Cut, source: Source, samples: int) -> bytes:
    if not source.streams.audio:
        return bytes(4 * samples)  # two channels of 16 bits
    with source.opened(float(cut.start), float(cut.start + cut.duration)) as opened:
        plan = tracks.sound(opened, float(cut.start), samples).output("pipe:", f="s16le")
        return source.run(plan, _timeout(cut.duration))


def _cuts_and_sources(results: Sequence[Result]) -> list[tuple[Cut, Source]]:
    cuts = evidence_cuts(results)
    minutes = sum(cut.duration for cut in cuts) / 60
    if minutes > MOST_MINUTES or len(cuts) > MOST_CUTS:
        raise RecountError(
            f"This evidence is {len(cuts)} cuts and {round(minutes)} minutes, and the limit is {MOST_CUTS} cuts and "
            f"{MOST_MINUTES} minutes. Export fewer results, or a timeline."
        )
    return [(cut, find_source(cut.video)) for cut in cuts]


def _timeout(seconds: Fraction) -> float:
    return ffmpeg.PATIENCE + PATIENCE * float(seconds)
