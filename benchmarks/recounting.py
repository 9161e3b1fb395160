"""Times a page of recountings, and draws visual observations onto contact sheets, for checking their names by eye.

RECOUNT_DATA must be a library in which the corpus's web videos are indexed and their events are trained.
"""

import argparse
import csv
import io
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import benchmarks.django_library  # noqa: F401
from benchmarks.timing import milliseconds
from detection.search.text import text_vector
from indexer.analysis import Analysis, Media, Picture, Word
from medsite.actions.recounting import recount_event
from medsite.actions.search import Request, search
from medsite.analyses import load
from medsite.media.thumbnails import thumbnail
from medsite.models import Event, Video
from recounting import Observation, recount_query

PAGE = 20
COLUMNS, WIDTH, HEIGHT, CAPTION = 4, 324, 184, 22
Drawn = tuple[Video, Observation]


def draw(requests: Sequence[Request], count: int, chance: random.Random) -> list[Drawn]:
    """A random sample of the visual observations that these searches show."""
    hits = [hit for request in requests for hit in search(request).hits]
    shown = {(hit.video, each.time): each for hit in hits for each in hit.recounting.best if each.type == "visual"}
    return chance.sample([(video, each) for (video, _), each in shown.items()], count)


def contact_sheet(drawn: Sequence[Drawn], first: int) -> Image.Image:
    sheet = Image.new("RGB", (COLUMNS * WIDTH, PAGE // COLUMNS * (HEIGHT + CAPTION)), "white")
    for n, (video, observation) in enumerate(drawn):
        left, top = n % COLUMNS * WIDTH, n // COLUMNS * (HEIGHT + CAPTION)
        frame = Image.open(io.BytesIO(thumbnail(video, observation.time)))
        frame.thumbnail((WIDTH - 4, HEIGHT))
        sheet.paste(frame, (left, top))
        caption = f"{first + n} {observation.text}"
        ImageDraw.Draw(sheet).text((left + 2, top + HEIGHT), caption, "black", ImageFont.load_default(13))
    return sheet


def long_video(seconds: int, analyses: Sequence[Analysis], words: Sequence[str], chance: random.Random) -> Analysis:
    """Real frames in a row, one every three seconds, under talk that never stops."""
    vectors = np.concatenate([each.picture.vectors for each in chance.choices(analyses, k=seconds // 3)])[
        : seconds // 3
    ]
    pieces = 3.0 * (np.arange(len(vectors))[:, None] + np.array([0, 1]))
    said = chance.choices(words, k=int(seconds / 0.4))
    speech = tuple(Word(n * 0.4, n * 0.4 + 0.3, word, 0.9) for n, word in enumerate(said))
    return Analysis("", Media(seconds), picture=Picture(pieces, pieces, pieces.mean(axis=1), vectors), speech=speech)


def time_page(recount: Callable[[dict[int, Analysis]], object], page: dict[int, Analysis]) -> float:
    """Each run is on copies that have cached nothing."""
    return milliseconds(lambda: recount({pk: replace(a, picture=replace(a.picture)) for pk, a in page.items()}), 9)


def time_pages(event: Event, captions: Sequence[str], chance: random.Random) -> None:
    videos = [hit.video for hit in search(Request(event=event, everything=True, limit=PAGE)).hits]
    clips, words, vector = load(videos), " ".join(captions).split(), text_vector(event.name)

    scores = np.random.default_rng(0).beta(1, 2, 1200)

    def by_event(page: dict[int, Analysis]) -> object:
        return recount_event(event, videos, page)

    def by_text(page: dict[int, Analysis]) -> object:
        keywords = {"cook": 1.0, "kitchen": 1.0}
        return [recount_query(each, scores[: len(each.picture.times)], keywords, vector) for each in page.values()]

    pages = {"Web clips": clips} | {
        f"{minutes} minutes each, with speech": {
            pk: long_video(60 * minutes, list(clips.values()), words, chance) for pk in clips
        }
        for minutes in (5, 60)
    }
    print(f"| {PAGE} results | Event, ms | Text search, ms |\n|---|---|---|")
    for name, page in pages.items():
        print(f"| {name} | {time_page(by_event, page):.0f} | {time_page(by_text, page):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sheets", type=Path, help="a folder for 100 observations: half of events, half of captions")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, events = random.Random(arguments.seed), list(Event.objects.exclude(detector=None))
    with (arguments.corpus / "web/queries.csv").open(newline="") as file:
        captions = [row["query"] for row in csv.DictReader(file)]

    if arguments.sheets:
        arguments.sheets.mkdir(parents=True, exist_ok=True)
        drawn = draw([Request(event=event) for event in events], 50, chance)
        drawn += draw(
            [Request(caption, text_only=True, limit=5) for caption in chance.sample(captions, 60)], 50, chance
        )
        for first in range(0, len(drawn), PAGE):
            contact_sheet(drawn[first : first + PAGE], first + 1).save(arguments.sheets / f"{first + 1:03}.png")
    time_pages(events[0], captions, chance)


if __name__ == "__main__":
    main()
