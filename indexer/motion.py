"""The motion channel: a bounded sample of short trajectories, each with the optical flow around it."""

from itertools import pairwise

import cv2
import numpy as np

from indexer.analysis import Descriptors

STEPS = 4  # flow fields along a trajectory
STEP_SECONDS = 0.075  # at least; so that 30 and 15 frames a second give like trajectories
LONGEST_SECONDS = 2.0  # frames further apart than this allows have no flow worth the name
GRID, PATCH, DIRECTIONS = 6, 16, 8
LEAST_TRAVEL = 1.0  # pixels, against the camera
LEAST_CHANGE = 12  # grey levels; where nothing changes so much, flow only follows noise
MISMATCH = 12  # mean grey levels that flow leaves unexplained, above which the frames are of different shots
TRACKS = 16  # at one moment
LIMIT = 1024  # descriptors a video: 210 kB
SIZE = 2 * STEPS + 3 * 4 * DIRECTIONS


class MotionSampler:
    """Follows a burst of frames at the start of every period, and doubles the period when it holds over LIMIT."""

    def __init__(self) -> None:
        self.flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self.flow.setFinestScale(1)
        self.period = 1
        self.second = 0  # at which the next burst is due
        self.burst: list[tuple[float, np.ndarray]] = []
        self.found: dict[int, tuple[float, np.ndarray]] = {}

    def feed(self, time: float, grey: np.ndarray) -> None:
        """The next frame, about 128 x 96."""
        if time < (self.burst[-1][0] + STEP_SECONDS if self.burst else self.second):
            return
        self.burst.append((time, np.ascontiguousarray(grey)))
        if len(self.burst) <= STEPS:
            return
        times, frames = zip(*self.burst, strict=True)
        if times[-1] - times[0] <= LONGEST_SECONDS and len(values := self.describe(frames)):
            self.found[self.second] = times[STEPS // 2], values.astype(np.float16)
        while sum(len(values) for _, values in self.found.values()) > LIMIT:
            self.period *= 2
            self.found = {second: burst for second, burst in self.found.items() if second % self.period == 0}
        self.burst, self.second = [], (int(time) // self.period + 1) * self.period

    def finish(self) -> Descriptors:
        bursts = self.found.values()
        times = np.array([time for time, values in bursts for _ in values])
        return Descriptors(times, np.vstack([np.empty((0, SIZE), np.float16), *(values for _, values in bursts)]))

    def describe(self, frames: tuple[np.ndarray, ...]) -> np.ndarray:
        """(tracks, SIZE): each trajectory's shape, then histograms of its flow and of both motion boundaries."""
        changed = (cv2.absdiff(frames[0], frames[-1]) > LEAST_CHANGE).view(np.uint8)
        if not changed.any():
            return np.empty((0, SIZE))
        flows = [self.flow.calc(a, b, None) for a, b in pairwise(frames)]  # type: ignore[call-overload]
        if any(mismatch(*pair, flow) > MISMATCH for pair, flow in zip(pairwise(frames), flows, strict=True)):
            return np.empty((0, SIZE))
        points = follow(flows)
        flows = [flow - np.median(flow[::GRID, ::GRID], axis=(0, 1)) for flow in flows]  # less the camera's motion
        moves = np.stack([flow[y, x] for flow, (x, y) in zip(flows, points, strict=True)], axis=1)
        travel = np.linalg.norm(moves, axis=2).sum(axis=1)
        near_change = cv2.dilate(changed, np.ones((PATCH, PATCH), np.uint8))[points[0, 1], points[0, 0]] > 0
        moving = np.flatnonzero(near_change & (travel > LEAST_TRAVEL))
        if not len(moving):
            return np.empty((0, SIZE))
        chosen = moving[np.linspace(0, len(moving) - 1, min(len(moving), TRACKS)).astype(int)]
        shapes = moves[chosen].reshape(len(chosen), -1) / travel[chosen, None]
        counts = np.sum([histograms(flow, *at[:, chosen]) for flow, at in zip(flows, points, strict=True)], axis=0)
        roots = np.sqrt(counts / (counts.sum(axis=2, keepdims=True) + 1e-6))
        return np.hstack([shapes, roots.reshape(len(chosen), -1)])


def mismatch(before: np.ndarray, after: np.ndarray, flow: np.ndarray) -> float:
    pixels = np.dstack(tuple(np.indices(before.shape, np.float32)[::-1]))
    moved = cv2.remap(after, pixels + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return float(cv2.absdiff(before, moved).mean())


def follow(flows: list[np.ndarray]) -> np.ndarray:
    """(STEPS, 2, points): the x and y of a grid of points as each flow finds them, half a patch inside the frame."""
    low, high = PATCH // 2, np.array(flows[0].shape[1::-1])[:, None] - PATCH // 2 - 1
    position = np.mgrid[low : high[0, 0] : GRID, low : high[1, 0] : GRID].reshape(2, -1).astype(np.float32)
    points = []
    for flow in flows:
        points.append(pixel := np.clip(position.round(), low, high).astype(int))
        position += flow[pixel[1], pixel[0]].T
    return np.array(points)


def histograms(flow: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(points, 3, 4 x DIRECTIONS): directions of the flow and of its two parts' gradients, in each patch's quarters."""
    offsets = np.arange(PATCH) - PATCH // 2
    patches = flow[y[:, None, None] + offsets[:, None], x[:, None, None] + offsets]
    down, across = np.gradient(patches, axis=(1, 2))
    dx = np.stack([patches[..., 0], across[..., 0], across[..., 1]], axis=1)
    dy = np.stack([patches[..., 1], down[..., 0], down[..., 1]], axis=1)
    direction = np.rint(np.arctan2(dy, dx) * DIRECTIONS / (2 * np.pi)).astype(int) % DIRECTIONS
    quarter = 2 * (offsets[:, None] >= 0) + (offsets >= 0)
    bins = (np.arange(len(x) * 3).reshape(-1, 3, 1, 1) * 4 + quarter) * DIRECTIONS + direction
    return np.bincount(bins.ravel(), np.sqrt(dx**2 + dy**2).ravel(), len(x) * 12 * DIRECTIONS).reshape(len(x), 3, -1)
