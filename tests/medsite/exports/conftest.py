from typing import NamedTuple

import pytest

from indexer.analysis import Analysis, Media
from medsite.models import Video
from recounting import Observation, Recounting
from tests.medsite.stock import stock

NTSC = "30000/1001"


class Result(NamedTuple):
    video: Video
    score: float
    recounting: Recounting


def result(video, *spans, text="a dog"):
    """A hit with a visual observation in each (start, end)."""
    return Result(video, 0.9, Recounting.merge(Observation("visual", *span, text, 0.8, 0.7, span[0]) for span in spans))


@pytest.fixture
def described(library):
    """Puts a video in the library by what its file would say: an hour of HD with sound, unless told otherwise."""

    def describe(name, speech=(), **facts):
        media = {"duration": 3600, "width": 1920, "height": 1080, "frame_rate": NTSC, "has_sound": True} | facts
        return stock(Analysis(name.encode().hex()[:32], Media(**media), {"speech": 1}, speech=speech), f"/tapes/{name}")

    return describe


def text_of(export):
    with export.file as file:
        return file.read().decode()
