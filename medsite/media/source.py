"""A video's file, opened at any time on its analysis's clock."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ffmpeg import output

from indexer import ffmpeg, files
from indexer.errors import Unavailable
from indexer.probe import Streams, probe
from medsite.models import Video

LEAD = 0.3  # seconds opened before they are needed, for decoders to settle
KEY_FRAME_SEARCHES = (3, 12, 60)  # seconds looked back in turn; cameras and broadcasts need only the first
EXCERPT_LEAD = 12  # longer than encoders' default of 250 frames between key frames
UNINDEXED = ("mpeg", "mpegts")  # a seek lands anywhere, not on a key frame
UNTIMED = ("h264", "hevc", "m4v", "mpegvideo")  # bare streams, which can only be read from their start


@dataclass(frozen=True)
class Opened:
    """The tracks as ffmpeg-python streams, which begin some time before they were asked for."""

    video: Any
    audio: Any
    zero: float  # their timestamp when the analysis's clock reads 0


@dataclass(frozen=True)
class Source:
    path: Path
    streams: Streams
    duration: float  # as the indexer measured it

    @property
    def keeps_time(self) -> bool:
        """False where timestamps jump, as in joined recordings, or where the file misstates its length."""
        return abs(self.streams.media.duration - self.duration) < 1

    def size_within(self, width: int, height: int, enlarge: bool = False) -> tuple[int, int]:
        """The picture's shape in even numbers, as H.264 needs."""
        media = self.streams.media
        scale = min(width / media.width, height / media.height)
        scale = scale if enlarge else min(scale, 1)
        return max(2, 2 * round(media.width * scale / 2)), max(2, 2 * round(media.height * scale / 2))

    @contextmanager
    def opened(self, start: float, end: float) -> Iterator[Opened]:
        tracks = self.streams.video, self.streams.audio
        indices = [track.index if track else None for track in tracks]
        if self.streams.container in UNTIMED:
            yield _open(self.path, indices, 0, self.streams.start)
        elif self.streams.container not in UNINDEXED:
            yield _open(self.path, indices, start - LEAD, self.streams.start)
        elif self.keeps_time:
            yield _open(self.path, indices, self._key_frame_before(start) - 1, self.streams.start)
        else:
            # The indexer's ffmpeg closed up the jumps as it went. Copying from the start does the same, at disk speed.
            skipped = max(0, start - EXCERPT_LEAD)
            whole = ffmpeg.open_input(self.path, fflags="+genpts")
            with tempfile.TemporaryDirectory() as folder:
                excerpt = Path(folder, "excerpt.nut")
                kept = [whole[str(track.index)] for track in tracks if track]
                # Even a skip of 0 would drop the first key frame, which is decoded before it is shown.
                span = {"to": end + 1, "output_ts_offset": 1} | ({"ss": skipped} if skipped else {})
                self.run(output(*kept, ffmpeg.address(excerpt), c="copy", **span))
                copied = [0 if tracks[0] else None, len(kept) - 1 if tracks[1] else None]
                late_key_frame = {"analyzeduration": 2 * EXCERPT_LEAD * 10**6}
                yield _open(excerpt, copied, 0, 1 - skipped, **late_key_frame)

    def run(self, plan: Any, timeout: float | None = None) -> bytes:
        """What an ffmpeg-python output writes to its pipe."""
        return ffmpeg.run(ffmpeg.command(plan), self.path, timeout)

    def _key_frame_before(self, time: float) -> float:
        if not (video := self.streams.video):
            return time
        stamp = self.streams.start + time
        for back in KEY_FRAME_SEARCHES:
            if back >= time:
                return 0
            asked = ["-select_streams", str(video.index), "-read_intervals", f"{stamp - back:.3f}%{stamp:.3f}"]
            found = ffmpeg.inspect(self.path, *asked, "-show_entries", "packet=pts_time,flags")["packets"]
            keys = [float(packet.get("pts_time", "inf")) for packet in found if "K" in packet["flags"]]
            if earlier := [key for key in keys if key <= stamp]:
                return max(earlier) - self.streams.start
        return time - back


def find_source(video: Video) -> Source:
    """The first of the video's files that is there and still holds it."""
    for file in video.files.all():
        with suppress(Unavailable):
            stamp = files.stamp(file.path)
            if stamp == (file.size, file.modified_ns) or _fingerprint(file.path, stamp) == video.fingerprint:
                return Source(file.path, _streams(file.path, stamp), video.duration)
    raise Unavailable(f"{video.name} has been moved or changed, or is on a drive that is not connected.")


def _open(path: Path, indices: list[int | None], time: float, zero: float, **options: Any) -> Opened:
    """Each track has an input of its own, so that a gap in one does not pile up the other's frames in memory."""
    options |= {"copyts": None, **({"ss": f"{time:.6f}", "noaccurate_seek": None} if time > 0 else {})}
    video, audio = (
        None if index is None else ffmpeg.open_input(path, **options, **{other: None})[str(index)]
        for index, other in zip(indices, ("an", "vn"), strict=True)
    )
    return Opened(video, audio, zero)


@lru_cache(maxsize=256)
def _streams(path: Path, _stamp: tuple[int, int]) -> Streams:
    return probe(path)


@lru_cache(maxsize=256)
def _fingerprint(path: Path, _stamp: tuple[int, int]) -> str:
    return files.fingerprint(path)
