import numpy as np
import pytest

from detection.kit import EventKit
from indexer.analysis import Analysis, Media, Phrase, Picture
from recounting.screen_text import VOUCHED, keyword_profile, text_observations
from tests.recounting.transcripts import BOX, written

KEYWORDS = EventKit("birthday party", "Candles on a cake. More candles, and then candles again.").keywords


def test_phrases_that_match_the_profile_are_shown_once_with_their_box():
    found = text_observations(written("Channel 4", "CANDLES!", "Tom's birthday party", "CANDLES!"), KEYWORDS)
    assert [(each.text, each.keywords, each.box) for each in found] == [
        ("Tom's birthday party", ["birthday party"], BOX),
        ("CANDLES!", ["CANDLES"], BOX),
    ]


def test_a_long_keyword_matches_inside_words_that_were_run_together_but_a_short_one_does_not():
    found = text_observations(written("HAPPYBIRTHDAY", "pancaked"), KEYWORDS)
    assert [each.text for each in found] == ["HAPPYBIRTHDAY"]


def test_words_that_recur_in_the_positives_alone_join_the_profile():
    positives = [written("BBC", "Many returns", "North coast"), written("BBC", "many RETURNS", "party")]
    negatives = [written("BBC"), written("BBC"), written("Weather")]
    assert keyword_profile({"parti": 1.0}, positives, negatives) == {"parti": 1.0, "mani": VOUCHED, "return": VOUCHED}


def test_the_posterior_orders_the_phrases_that_match():
    posteriors = {"party 1": 0.3, "party 2": 0.6, "party 3": 0.2, "party 4": 0.4, "candles": 0.9, "Ad": 0.95}
    found = text_observations(written(*posteriors), KEYWORDS, posteriors.get)
    assert [(each.text, each.importance) for each in found] == [
        ("candles", 0.9),
        ("party 2", 0.6),
        ("party 4", 0.4),
        ("party 1", 0.3),
    ]


@pytest.mark.parametrize(
    ("start", "end", "expected"), [(4, 60, (28.33, 31.67, 30)), (9, 11, (9, 11, 10)), (12, 13, (12, 13, 12.5))]
)
def test_a_few_seconds_are_shown_around_a_frame_that_has_the_phrase(start, end, expected):
    phrase, picture = Phrase(start, end, "party", 0.9, BOX), Picture(times=np.array([1.0, 10, 30]))
    (read,) = text_observations(Analysis("", Media(60), picture=picture, text=(phrase,)), KEYWORDS)
    assert (read.start, read.end, read.time) == pytest.approx(expected, abs=0.01)
