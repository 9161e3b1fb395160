"""The picture channel: follows a stream of frames, and embeds one for each piece of each shot."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from indexer import shots, siglip
from indexer.analysis import VECTOR_SIZE, Picture
from indexer.pieces import Still, first_piece, representative
from indexer.threads import CORES, Lane

STILLS_PER_SECOND = 3
STRETCH = 12  # seconds searched for transitions at a time
OVERHANG = 1.0  # how far a piece may reach past its stills, into a transition or blank frames

embedders = ThreadPoolExecutor(CORES, "embed")  # shared, so that one long video uses as many cores as many short ones


class PictureReader:
    """Shots are found in the sketches, and stand-in frames picked from the stills. It holds a few seconds of each."""

    def __init__(self, on_frame: Callable[[float, np.ndarray], object] | None) -> None:
        self.on_frame = on_frame
        self.lane = Lane(embedders, depth=2 * (CORES + STRETCH))
        self.times: list[float] = []
        self.sketches: list[np.ndarray] = []
        self.waiting: deque[Still] = deque()
        self.decided = 0.0  # transitions are known up to here
        self.starts = [0.0]
        self.piece_start = 0.0
        self.piece: list[Still] = []
        self.spare: Still | None = None  # stands for a shot that is all transition
        self.rows: list[tuple[float, float, float]] = []  # each piece's start, end and frame time
        self.vectors: list[Future] = []
        self.embedded: Still | None = None  # the last still that the model saw

    def feed_sketch(self, time: float, yuv: np.ndarray) -> None:
        self.times.append(time)
        self.sketches.append(cv2.resize(yuv, shots.SIZE, interpolation=cv2.INTER_AREA))

    def feed_still(self, time: float, rgb: np.ndarray) -> None:
        self.waiting.append(Still.of(time, rgb))
        if time - shots.REACH >= self.decided + STRETCH:
            self.decide(time - shots.REACH)

    def finish(self, duration: float) -> Picture:
        self.waiting = deque(still._replace(time=min(still.time, duration - 0.001)) for still in self.waiting)
        self.decide(duration)
        self.close_shot(duration)
        rows = np.array(self.rows).reshape(-1, 3)
        vectors = self.lane.finish(lambda: np.array([future.result() for future in self.vectors], np.float16))
        return Picture(
            np.column_stack([self.starts, [*self.starts[1:], duration]]),
            rows[:, :2],
            rows[:, 2],
            vectors.reshape(-1, VECTOR_SIZE),
        )

    def decide(self, until: float) -> None:
        """Finds the transitions up to `until`, and hands each still before then to its shot."""
        found = shots.find_transitions(np.array(self.times), np.array(self.sketches))
        starts = deque(time for time in np.array(self.times)[found.starts] if self.decided <= time < until)
        while self.waiting and self.waiting[0].time < until:
            still = self.waiting.popleft()
            while starts and starts[0] <= still.time:
                self.start_shot(starts.popleft())
            shown = bisect_right(self.times, still.time)
            if not still.blank:
                self.add(still, mixed=shown > 0 and found.mixed[shown - 1])
        for time in starts:
            self.start_shot(time)
        self.decided = until
        # The last clear frame stays however old it is: a long blank or a lingering frame is compared with it.
        old = bisect_left(self.times, until - shots.REACH)
        kept = [*np.flatnonzero(~found.mixed[:old])[-1:], *range(old, len(self.times))]
        self.times, self.sketches = [self.times[n] for n in kept], [self.sketches[n] for n in kept]

    def start_shot(self, time: float) -> None:
        self.close_shot(time)
        self.starts.append(time)
        self.piece_start = time

    def add(self, still: Still, mixed: bool) -> None:
        if mixed:
            self.spare = still
            return
        self.piece.append(still)
        if count := first_piece(self.piece):
            self.close_piece(count, self.piece[count].time - 1 / STILLS_PER_SECOND)

    def close_shot(self, end: float) -> None:
        if self.spare and not self.piece and end - self.piece_start >= OVERHANG:
            self.piece = [self.spare]
        if self.piece:
            self.close_piece(len(self.piece), end)
        self.spare = None

    def close_piece(self, count: int, end: float) -> None:
        stills, self.piece = self.piece[:count], self.piece[count:]
        chosen = representative(stills)
        start = max(self.piece_start, stills[0].time - OVERHANG)
        self.rows.append((start, min(max(end, chosen.time), stills[-1].time + OVERHANG), chosen.time))
        self.piece_start = self.rows[-1][1]
        if self.on_frame:
            self.lane.submit(self.on_frame, chosen.time, chosen.rgb)
        if self.embedded and chosen.repeats(self.embedded):
            self.vectors.append(self.vectors[-1])
        else:
            self.embedded = chosen
            self.vectors.append(self.lane.submit(siglip.embed_frame, chosen.rgb))
