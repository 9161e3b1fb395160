import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import load_sample_images

from indexer import ocr, phrases
from indexer.analysis import Phrase
from indexer.pipeline import analyse
from indexer.screen_text import ScreenReader
from tests.media import draw, write_frames

HD, SMALL = (1920, 1080), (640, 360)
PHOTOGRAPH = Image.fromarray(load_sample_images().images[0])


def frame(*lines, size=SMALL, pan=0):
    """A photograph, moved `pan` pixels, under lines of (text, left, top, height) in white with a dark outline."""
    image = PHOTOGRAPH.resize(size, Image.Resampling.BILINEAR, (pan, 40, pan + 540, 344))
    for text, left, top, height in lines:
        font = ImageFont.truetype("DejaVuSans.ttf", height)
        ImageDraw.Draw(image).text((left, top), text, "white", font, stroke_width=height // 20 + 1, stroke_fill="black")
    return image


def read(frames):
    """Frames at two a second."""
    reader = ScreenReader()
    for number, image in enumerate(frames):
        reader.feed(number / 2, np.asarray(image.convert("L")))
    return reader.finish(len(frames) / 2)


def spans(found):
    return [(phrase.text, phrase.start, phrase.end) for phrase in found]


@pytest.fixture
def network_runs(monkeypatch):
    runs, run = [], ocr._run
    monkeypatch.setattr(ocr, "_run", lambda session, grey: runs.append(grey.shape) or run(session, grey))
    return runs


def test_a_caption_that_stays_ten_seconds_over_a_moving_picture_is_one_phrase_with_its_box():
    caption = [("Storm closes the harbour", 100, 270, 24), ("Ferries wait until Monday", 100, 300, 24)]
    (phrase,) = read([frame(*caption if 4 <= number < 24 else (), pan=3 * number) for number in range(28)])
    assert spans([phrase]) == [("Storm closes the harbour Ferries wait until Monday", 1.75, 11.75)]
    assert np.multiply(phrase.box, [*SMALL, *SMALL]) == pytest.approx([100, 273, 410, 328], abs=10)
    assert phrase.confidence >= 0.9


def test_a_small_caption_in_a_compressed_1080p_video_is_read(tmp_path):
    frames = [frame(("Recorded in Lisbon, March 1998", 1400, 1020, 18), size=HD, pan=number) for number in range(4)]
    path = write_frames(tmp_path / "hd.mp4", map(np.asarray, frames), rate=2)
    (phrase,) = analyse(path, ["picture", "motion"]).text
    assert phrase.text == "Recorded in Lisbon, March 1998"
    assert (phrase.start, phrase.end) == pytest.approx((0, 2), abs=0.5)


def test_a_change_of_one_character_starts_a_new_phrase_and_leaves_its_neighbour():
    frames = [frame(("Channel Five", 20, 20, 20), (f"Round {1 + number // 4}", 400, 300, 28)) for number in range(8)]
    assert spans(read(frames)) == [("Channel Five", 0, 4), ("Round 1", 0, 1.75), ("Round 2", 1.75, 4)]


@pytest.mark.parametrize(
    ("text", "height"), [("THE END", 120), ("Crème brûlée für zwei", 26), ("<b>=SUM(A1)</b>", 26), ("12:45 PM", 14)]
)
def test_large_small_and_unusual_lines(text, height):
    assert spans(read([frame((text, 40, 30, height))] * 3)) == [(text, 0, 1.5)]


@pytest.mark.parametrize("height", [160, 240, 330])
def test_a_bold_title_card_that_stays_one_second_is_read(height):
    black = Image.new("L", HD)
    card = black.copy()
    ImageDraw.Draw(card).text((100, 300), "THE END", 240, ImageFont.truetype("DejaVuSans-Bold.ttf", height))
    assert spans(read([black, card, card, black])) == [("THE END", 0.25, 1.25)]


def test_a_title_that_drifts_is_read():
    found = read([frame(("Summer holiday", 60 + 9 * number, 200 - 7 * number, 36)) for number in range(12)])
    assert [phrase.text for phrase in found] == ["Summer holiday"]
    assert found[0].end - found[0].start >= 4


def test_a_still_slide_costs_no_more_for_a_minute_than_for_three_seconds(network_runs):
    slide = frame(("Quarterly results", 60, 30, 40), ("Sales rose in the north", 60, 120, 22))
    read([slide] * 6)
    short = len(network_runs)
    assert spans(read([slide] * 120)) == [("Quarterly results", 0, 60), ("Sales rose in the north", 0, 60)]
    assert len(network_runs) == 2 * short


def test_pictures_without_writing_give_no_text_and_seldom_reach_the_networks(network_runs):
    assert read([frame(pan=2 * number) for number in range(40)]) == ()
    assert sum(height * width for height, width in network_runs) < 40 * 640 * 360 / 5
    network_runs.clear()
    assert read([Image.fromarray(draw(name, SMALL)) for name in ("black", "car", "sailboat", "flower") * 5]) == ()
    assert len(network_runs) <= 5


@pytest.mark.parametrize("size", [(2, 2), (1920, 2), (3, 700), (33, 17)])
def test_noise_of_any_shape_gives_no_text(size):
    assert read([Image.fromarray(np.random.default_rng(0).integers(256, size=size[::-1], dtype=np.uint8))] * 3) == ()
    assert read([]) == ()


def test_a_scrap_of_a_line_is_no_phrase_of_its_own():
    readings = [Phrase(0, 4, "TREE SERVICE", 0.95, (0.1, 0.1, 0.5, 0.2)), Phrase(1, 3, "VICE", 1, (0.4, 0.1, 0.5, 0.2))]
    assert spans(phrases.group(readings, gap=2)) == [("TREE SERVICE", 0, 4)]


def test_unsure_readings_of_one_line_are_joined_under_the_best():
    box = (0.1, 0.1, 0.5, 0.2)
    readings = [Phrase(0, 1, "World news", 0.9, box), Phrase(5, 6, "Harbour", 0.99, box)]
    readings += [Phrase(6.5, 7, "Harbonr", 0.92, box), Phrase(20, 21, "Harbour", 0.99, box)]
    assert spans(phrases.group(readings, gap=2)) == [("World news", 0, 1), ("Harbour", 5, 7), ("Harbour", 20, 21)]
