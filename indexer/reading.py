"""One pass over one file: hands what the decoder yields to the channels, while another thread watches over it."""

import logging
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from indexer import ffmpeg
from indexer.analysis import Media
from indexer.decode import Decoder, View
from indexer.files import stamp
from indexer.motion import MotionSampler
from indexer.names import clock, readable
from indexer.picture import STILLS_PER_SECOND, PictureReader
from indexer.probe import Streams, probe
from indexer.sound import SoundSampler
from indexer.threads import Lane, share_of_cores, under_way

log = logging.getLogger(__name__)
cv2.setNumThreads(1)  # on frames this small, and with every core busy, its own threads only spin

SKETCH = View(128, 96, 30, "yuv444p", sketch=True)
STILL_SHORT_SIDE, STILL_WIDTH = 270, 320  # enough for the model, and for a thumbnail
LONG_SIDE = 1920  # small captions need it all
SPEECH_BACKLOG = 300  # seconds of sound that may wait for Whisper: 19 MB
TEXT_BACKLOG = 16  # frames that may wait for the recogniser: 33 MB

Feed = Callable[[float, np.ndarray], object]


class Reading:
    """`run` does the work. `share`, `watch` and `cancel` are for another thread."""

    def __init__(self, path: Path, channels: Collection[str], on_frame: Feed | None) -> None:
        self.path, self.channels, self.on_frame = path, channels, on_frame
        self.feeds: list[tuple[View | None, Feed]] = []  # None stands for the sound
        self.finishes: list[Callable[[float], dict[str, Any]]] = []  # from the duration to fields of the analysis
        self.resources = ExitStack()
        self.decoder: Decoder | None = None
        self.cancelled = False
        self.position, self.stalled = 0.0, 0.0
        self.size, _ = stamp(path)

    def run(self) -> tuple[Media, dict[str, Any]]:
        with under_way(lambda: self.size * (1 - self.share())), self.resources:
            streams = probe(self.path)
            if streams.video:
                self.connect_picture(streams.media)
            self.connect_sound(streams)
            duration = self.decode(streams)
            with ThreadPoolExecutor(len(self.finishes) or 1) as threads:
                parts = list(threads.map(lambda finish: finish(duration), self.finishes))
        return replace(streams.media, duration=duration), {name: part[name] for part in parts for name in part}

    def decode(self, streams: Streams) -> float:
        """Feeds every channel, and returns the true duration."""
        views = list(dict.fromkeys(view for view, _ in self.feeds if view))
        sound = not views or any(view is None for view, _ in self.feeds)
        if not views and not streams.audio:
            return streams.media.duration
        self.decoder = Decoder(self.path, streams, views, sound, share_of_cores(self.size))
        self.resources.callback(self.decoder.close)
        if self.cancelled:
            raise CancelledError
        for view, time, data in self.decoder:
            if self.cancelled:
                raise CancelledError
            for wanted, feed in self.feeds:
                if wanted is view:
                    feed(time, data)
        duration = self.decoder.duration()
        if self.decoder.damaged and duration < streams.media.duration - 1:
            log.warning("%s is damaged: only its first %s could be read.", readable(self.path), clock(duration))
        return duration

    def connect_picture(self, media: Media) -> None:
        if "picture" in self.channels:
            picture = PictureReader(self.on_frame)
            self.resources.callback(picture.lane.cancel)
            scale = max(STILL_SHORT_SIDE / min(media.width, media.height), STILL_WIDTH / media.width)
            stills = scaled_view(media, scale, STILLS_PER_SECOND, "rgb24")
            self.feeds += [(SKETCH, picture.feed_sketch), (stills, picture.feed_still)]
            self.finishes.append(lambda duration: {"picture": picture.finish(duration)})
        if "motion" in self.channels:
            motion = MotionSampler()
            self.feeds.append((SKETCH, lambda time, yuv: motion.feed(time, yuv[..., 0])))
            self.finishes.append(lambda _: {"motion": motion.finish()})
        if "text" in self.channels:
            from indexer.screen_text import FRAMES_PER_SECOND, ScreenReader

            screen, lane = ScreenReader(), self.lane(TEXT_BACKLOG)
            view = scaled_view(media, 1, FRAMES_PER_SECOND, "gray")
            self.feeds.append((view, lambda time, grey: lane.submit(screen.feed, time, grey)))
            self.finishes.append(lambda duration: {"text": lane.finish(screen.finish, duration)})

    def connect_sound(self, streams: Streams) -> None:
        if "sound" in self.channels and streams.audio:
            sound = SoundSampler()
            self.feeds.append((None, lambda _, samples: sound.feed(samples)))
            self.finishes.append(lambda _: {"sound": sound.finish()})
        if "speech" in self.channels:
            from indexer import subtitles
            from indexer.speech import Transcriber

            speech, lane = Transcriber(subtitles.read(self.path, streams)), self.lane(SPEECH_BACKLOG)
            self.feeds.append((None, lambda _, samples: lane.submit(speech.feed, samples)))
            self.finishes.append(lambda _: dict(zip(("speech", "language"), lane.finish(speech.finish), strict=True)))

    def lane(self, depth: int) -> Lane:
        """A thread for a slow channel, so that the others need not wait for it."""
        lane = Lane(self.resources.enter_context(ThreadPoolExecutor(1, "channel")), depth)
        self.resources.callback(lane.cancel)
        return lane

    def share(self) -> float:
        if self.decoder and (duration := self.decoder.streams.media.duration):
            return min(self.decoder.reached / duration, 0.99)
        return 0.0

    def watch(self, seconds: float) -> None:
        """Call it every so many seconds. It raises once ffmpeg has kept the reader waiting too long."""
        if self.decoder:
            stuck = self.decoder.waiting and self.decoder.reached == self.position
            self.position, self.stalled = self.decoder.reached, self.stalled + seconds if stuck else 0
            if self.stalled >= ffmpeg.PATIENCE:
                raise ffmpeg.unreadable(self.path, "ffmpeg hung on it")

    def cancel(self) -> None:
        self.cancelled = True
        if self.decoder:
            self.decoder.process.kill()


def scaled_view(media: Media, scale: float, rate: int, pixel_format: str) -> View:
    scale = min(scale, 1, LONG_SIDE / max(media.width, media.height))
    return View(max(round(media.width * scale), 2), max(round(media.height * scale), 2), rate, pixel_format)
