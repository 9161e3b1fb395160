"""One pass of ffmpeg over a file, which yields its frames at several sizes and its sound, in order of time."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from ffmpeg import merge_outputs, output

from indexer import ffmpeg
from indexer.errors import Unavailable
from indexer.filters import watchable
from indexer.probe import Streams, VideoTrack, fraction
from indexer.sound import RATE

LARGE_FRAME = 1280 * 720 * 0.9
SOUND_PACKET = 1024  # samples; ffmpeg drops an unfinished one when a broadcast changes its size or channels
MOST_THREADS = 8  # more cost memory and gain little


@dataclass(frozen=True, eq=False)
class View:
    """A size and rate at which frames are wanted. They come upright, as (height, width) or (height, width, 3).

    A `sketch` is the file's own frames, up to `rate` a second, scaled roughly. Any other view has exactly `rate`
    frames a second, each what a player shows at its time.
    """

    width: int
    height: int
    rate: int
    pixel_format: str
    sketch: bool = False

    @property
    def size(self) -> int:
        """A frame's bytes."""
        return self.width * self.height * (1 if self.pixel_format == "gray" else 3)


class Decoder:
    """Iterate over it for (view, time, frame) and, with `sound`, (None, time, mono samples with no gaps).

    ffmpeg writes them all as raw tracks of one NUT stream, which carries their timestamps.
    """

    def __init__(self, path: Path, streams: Streams, views: Sequence[View], sound: bool, threads: int) -> None:
        self.path, self.streams, self.views = path, streams, views
        self.reached = 0.0  # the end of the latest frame or sample
        self.waiting = False  # whether the reader is waiting for ffmpeg
        self.damaged = False
        self.heard = self.given = 0  # samples so far, and those of them that have been yielded
        self.held: list[np.ndarray] = []
        self.frame_length = float(1 / (fraction(streams.media.frame_rate) or 25))
        self.complaints = tempfile.TemporaryFile()  # noqa: SIM115
        arguments = ffmpeg.command(plan(path, streams, views, sound, threads))
        self.process = ffmpeg.start(arguments, stdout=subprocess.PIPE, stderr=self.complaints, bufsize=0)

    def close(self) -> None:
        with self.complaints, self.process:
            self.process.kill()

    def __iter__(self) -> Iterator[tuple[View | None, float, np.ndarray]]:
        latest: dict[View, float] = {}
        for number, time, data in self.packets():
            if number == len(self.views):
                yield from self.sound(time, np.frombuffer(data, np.float32, data.size // 4))
            elif time > latest.get(view := self.views[number], -1) and data.size == view.size:  # a kill cuts one short
                latest[view] = time
                yield view, *self.frame(view, time, np.frombuffer(data, np.uint8))
        yield from self.held_sound()
        self.check_exit(decoded=bool(latest or self.heard))

    def packets(self) -> Iterator[tuple[int, float, Any]]:
        self.waiting = True
        pipe: Any = self.process.stdout
        options = {"probesize": "32", "max_probe_packets": "0", "fpsprobesize": "0"}
        with (
            suppress(av.FFmpegError),  # the stream broke off, and ffmpeg's exit says why
            av.open(pipe, "r", "nut", options, buffer_size=1 << 16) as nut,
        ):
            for packet in nut.demux():
                if packet.pts is not None and packet.time_base and not packet.is_corrupt:
                    time = float(packet.pts * packet.time_base)
                    if time > ffmpeg.MAX_HOURS * 3600:
                        raise ffmpeg.unreadable(self.path, ffmpeg.TOO_LONG)
                    self.waiting = False
                    yield packet.stream_index, time, packet
                    self.waiting = True

    def frame(self, view: View, time: float, data: np.ndarray) -> tuple[float, np.ndarray]:
        self.reached = max(self.reached, time + (self.frame_length if view.sketch else 0))
        if view.sketch:
            return time, np.dstack(tuple(data.reshape(3, view.height, view.width)))
        shape = (view.height, view.width) if view.pixel_format == "gray" else (view.height, view.width, 3)
        return time + 1 / view.rate - 0.001, data.reshape(shape)  # the fps filter keeps each period's last frame

    def sound(self, time: float, samples: np.ndarray) -> Iterator[tuple[None, float, np.ndarray]]:
        """Silence fills a late start. Where a broadcast changes its channels, there may be a gap or an overlap."""
        gap = round(time * RATE) - self.heard
        if abs(gap) < RATE / 50:
            gap = 0
        silence = (np.zeros(min(RATE, gap - done), np.float32) for done in range(0, gap, RATE))
        for block in chain(silence, [samples[max(-gap, 0) :]]):
            self.held.append(block)
            self.heard += len(block)
            if self.heard - self.given >= RATE:
                yield from self.held_sound()
        self.reached = max(self.reached, self.heard / RATE)

    def held_sound(self) -> Iterator[tuple[None, float, np.ndarray]]:
        """About a second at a time, since each block costs the channels several calls."""
        if self.held:
            yield None, self.given / RATE, np.nan_to_num(np.concatenate(self.held), posinf=0, neginf=0)
            self.held, self.given = [], self.heard

    def check_exit(self, decoded: bool) -> None:
        """A damaged file counts for as much of it as decodes."""
        status = self.process.wait()
        self.waiting = False
        self.complaints.seek(max(0, self.complaints.seek(0, 2) - 4096))
        complaints = self.complaints.read()
        self.damaged = bool(status or complaints)
        if self.damaged or not decoded:
            error = ffmpeg.failure(self.path, complaints, status)
            if not decoded or status < 0 or isinstance(error, Unavailable):
                raise error

    def duration(self) -> float:
        """The stated duration, unless decoding belies it. A sound file's is often a guess; a last frame may linger."""
        stated = self.streams.media.duration
        lingers = stated > self.reached and self.views and not self.damaged and self.streams.start < 1
        return stated if stated and (abs(stated - self.reached) < 0.5 or lingers) else self.reached


def plan(path: Path, streams: Streams, views: Sequence[View], sound: bool, threads: int) -> Any:
    source = ffmpeg.open_input(path, noautorotate=None, threads=min(threads, MOST_THREADS), **shortcuts(streams))
    tracks = []
    if streams.video and views:
        copies = source[str(streams.video.index)].split()
        tracks = [view_filters(copies[number], streams.video, view) for number, view in enumerate(views)]
    if streams.audio and sound:
        samples = source[str(streams.audio.index)].filter("aresample", RATE, **{"async": 1})
        tracks.append(
            samples.filter("aformat", "flt", channel_layouts="mono").filter("asetnsamples", SOUND_PACKET, p=0)
        )
    options = {"fps_mode": "passthrough", "enc_time_base:v": "1/90000", "max_interleave_delta": 4_000_000}
    options |= {"map_metadata": -1, "map_chapters": -1}  # tags need not be valid text, and none is wanted here
    raw = output(*tracks, "pipe:", f="nut", vcodec="rawvideo", acodec="pcm_f32le", threads=1, write_index=0, **options)
    # In MPEG streams, ffmpeg starts its clock with the first track in use, so both are always in use.
    unused = [track for track, used in ((streams.video, views), (streams.audio, sound)) if track and not used]
    if unused and streams.container.startswith("mpeg"):
        raw = merge_outputs(raw, output(source[str(unused[0].index)], "-", f="null", c="copy"))
    return raw.global_args("-filter_complex_threads", "1")


def shortcuts(streams: Streams) -> dict[str, Any]:
    """Decoding is most of the cost of a large video. Its frames are shrunk so far that deblocking makes no difference,
    and at a normal rate those that no other frame refers to can go: they are never more than a few in a row."""
    video = streams.video
    if not video or video.width * video.height < LARGE_FRAME:
        return {}
    options = {"skip_loop_filter:v": "all"}
    return options | ({"skip_frame:v": "noref"} if fraction(streams.media.frame_rate) > 20 else {})


def view_filters(stream: Any, video: VideoTrack, view: View) -> Any:
    """The frame is turned upright last, when it is small."""
    width, height = (view.height, view.width) if video.transpose else (view.width, view.height)
    if view.sketch:
        stream = stream.filter("select", f"not(eq(floor(t*{view.rate}+0.01),floor(prev_selected_t*{view.rate}+0.01)))")
        if video.width > 4 * width:
            stream = stream.filter("scale", 2 * width, 2 * height, flags="neighbor").filter("format", "yuv420p")
        stream = stream.filter("scale", width, height, flags="area", out_range="tv").filter("format", view.pixel_format)
    else:
        stream = stream.filter("fps", view.rate, round="down", eof_action="pass")
        stream = watchable(stream, video, width, height, view.pixel_format)
    if video.transpose:
        stream = stream.filter("transpose", "cclock_flip")
    if video.flip_across:
        stream = stream.hflip()
    return stream.vflip() if video.flip_down else stream
