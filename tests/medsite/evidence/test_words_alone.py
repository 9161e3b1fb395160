"""From real files to a page of results, where only what is said or written tells the classes apart."""

from itertools import product

import pytest

from indexer.pipeline import analyse
from medsite.actions.events import add_event, label
from medsite.actions.search import Request, search
from medsite.analyses import load
from tests.media import Scene, write_video
from tests.medsite.evidence.conftest import train
from tests.medsite.stock import stock
from tests.voices import BIRTHDAY, WEATHER, track

SAID, WRITTEN = (BIRTHDAY, WEATHER), ("GRAND OPENING", "TRAFFIC REPORT")
TAKES = 3


@pytest.fixture(scope="module")
def analyses(tmp_path_factory):
    """Every pair of a sentence, said from 2 s, and a caption, shown from 2 s to 4 s, over the same pictures."""
    folder, found = tmp_path_factory.mktemp("words"), {}
    for seed, (said, written, take) in enumerate(product(SAID, WRITTEN, range(TAKES))):
        scenes = Scene("house"), Scene("sailboat", words=written), Scene("moon", seconds=3)
        path = write_video(folder / f"{seed}.mp4", *scenes, sound=track({2: said}, 7), seed=take + 1)
        found[said, written, take] = analyse(path, skip=["motion", "sound"])
    return found


@pytest.fixture
def videos(library, analyses):
    return {key: stock(analysis) for key, analysis in analyses.items()}


def unlabelled_hits(videos, telling):
    """Trains an event whose name says nothing on all but the last take, and finds it in that take."""
    event, unseen = add_event("batch seven"), {}
    for key, video in videos.items():
        if key[2] < TAKES - 1:
            label(event, video, "positive" if telling in key else "negative")
        else:
            unseen[video] = telling in key
    train(event)
    hits = [hit for hit in search(Request(event=event, everything=True)).hits if hit.video in unseen]
    assert [(unseen[hit.video], hit.weak) for hit in hits] == [(True, False)] * 2 + [(False, True)] * 2
    for hit in hits:  # the indexer kept these frames' thumbnails, so showing them needs no decoding
        assert {each.time for each in hit.recounting.best} <= set(load([hit.video])[hit.video.pk].picture.times)
    return hits


def of_type(type, hit):
    return [each for each in hit.recounting.observations if each.type == type]


def test_speech_alone_finds_the_event_and_proves_it(videos):
    hits = unlabelled_hits(videos, BIRTHDAY)
    for hit in hits[:2]:
        assert hit.recounting.observations == tuple(of_type("speech", hit)) != ()
        for said in hit.recounting.observations:
            assert 1.5 <= said.start < said.end <= 6.5
            assert "to you" in said.text
            assert set(" ".join(said.keywords).lower().split()) <= {"birthday", "blow", "candles", "cake"}
    assert [hit.recounting.observations for hit in hits[2:]] == [(), ()]


def test_screen_text_alone_finds_the_event_and_proves_it(videos):
    hits = unlabelled_hits(videos, "GRAND OPENING")
    for hit in hits[:2]:
        (read,) = of_type("text", hit)
        assert (read.text, read.start, read.end) == ("GRAND OPENING", *(pytest.approx(n, abs=0.5) for n in (2, 4)))
        assert read.box == pytest.approx((0.5, 0.9, 0.5, 0.9), abs=0.35)
        assert read.box[1] > 0.8
        assert not of_type("speech", hit)
    assert [hit.recounting.observations for hit in hits[2:]] == [(), ()]


@pytest.mark.parametrize(
    ("words", "type", "telling"), [("candles", "speech", BIRTHDAY), ("traffic", "text", WRITTEN[1])]
)
@pytest.mark.parametrize("as_event", [False, True])
def test_a_search_and_an_event_without_examples_show_the_words_too(videos, words, type, telling, as_event):
    if as_event:
        train(event := add_event(words))
    request = Request(event=event, everything=True) if as_event else Request(words, everything=True)
    proof = {hit.video: [each.keywords[0].lower() for each in of_type(type, hit)] for hit in search(request).hits}
    assert proof == {video: [words] if telling in key else [] for key, video in videos.items()}
