"""The ffmpeg filters that make any picture look as it does in a player: progressive, unsqueezed, standard range."""

from pathlib import Path
from typing import Any

import numpy as np

from indexer.cache import built
from indexer.probe import VideoTrack

TABLE_SIDE = 33
REFERENCE_WHITE, PEAK = 203, 1000  # nits: where BT.2408 puts paper white, and a usual mastering peak
KNEE = 0.5  # of white; brighter light is compressed
BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


def watchable(stream: Any, video: VideoTrack, width: int, height: int, pixel_format: str = "yuv420p") -> Any:
    """An ffmpeg-python video stream at this size. ffmpeg has already turned it upright, unless it was told not to."""
    if video.interlaced:
        stream = stream.filter("field") if 2 * height <= video.height else stream.filter("yadif")
    if video.hdr and pixel_format != "gray":
        stream = stream.filter("scale", width, height, flags="area", in_color_matrix="bt2020")
        stream = stream.filter("format", "gbrp16")  # the depth for which lut3d has vector code
        stream = stream.filter("lut3d", file=str(tone_table(video.hdr)))
        stream = stream.filter("setparams", color_primaries="bt709", color_trc="bt709")
        stream = stream.filter("scale", **({"out_color_matrix": "bt709"} if "yuv" in pixel_format else {}))
    else:
        stream = stream.filter("scale", width, height, flags="area")
    return stream.filter("format", pixel_format).filter("setsar", 1)


def tone_table(transfer: str) -> Path:
    """A colour table from HDR to BT.709. Many builds of ffmpeg lack the zscale filter, and all have lut3d."""

    def write(folder: Path) -> None:
        blue, green, red = np.mgrid[(slice(0, 1, TABLE_SIDE * 1j),) * 3].reshape(3, -1)
        colours = tone_map(np.column_stack([red, green, blue]), transfer)
        np.savetxt(folder / "table.cube", colours, "%.4f", header=f"LUT_3D_SIZE {TABLE_SIDE}", comments="")

    return built(f"tone-{transfer}-v1", write) / "table.cube"


def tone_map(signal: np.ndarray, transfer: str) -> np.ndarray:
    """(n, 3) HDR signals -> BT.709 signals, both in [0, 1]. Highlights roll off, and keep their hue."""
    nits = pq_nits(signal) if transfer == "smpte2084" else hlg_nits(signal)
    light = np.maximum(nits @ BT2020_TO_BT709.T / REFERENCE_WHITE, 0)
    brightest = np.maximum(light.max(axis=1, keepdims=True), KNEE)
    excess = (brightest - KNEE) / (1 - KNEE)
    return (light * (KNEE + (1 - KNEE) * excess / (1 + excess)) / brightest) ** (1 / 2.4)


def pq_nits(signal: np.ndarray) -> np.ndarray:
    """BT.2100, table 4."""
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def hlg_nits(signal: np.ndarray) -> np.ndarray:
    """BT.2100, table 5, on a display with a peak of 1,000 nits."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return PEAK * scene * (scene @ [0.2627, 0.6780, 0.0593])[:, None] ** 0.2
