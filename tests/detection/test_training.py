"""What a detector can be learned from. A numbered subject is one that the event's name says nothing of."""

import numpy as np
import pytest

from detection.evaluation import average_precision
from detection.examples import Example
from detection.kit import EventKit
from detection.training import train
from indexer.errors import RecountError
from tests.analyses import Footage

CAKE, SECRET, LOGO = "a birthday cake", 1, 2
NAMELESS = EventKit("E021")


def labelled(videos, label="positive"):
    return [Example(video, label) for video in videos]


def precision_on(detector, positives, negatives):
    videos = [*positives, *negatives]
    return average_precision(np.arange(len(videos)) < len(positives), detector.probabilities(videos))


@pytest.mark.parametrize("background", [0, 3, 80])
def test_a_name_is_enough_in_a_library_of_any_size(background):
    footage = Footage(clarity=2)
    detector = train(EventKit(CAKE), [], footage.library(background))
    assert detector.probabilities(footage.library(20)).max() < detector.threshold
    assert detector.probabilities(footage.library(5, CAKE, CAKE, CAKE)).min() > detector.threshold
    assert detector.report["average_precision"] is None


def test_a_library_that_is_mostly_the_event_still_has_hits():
    footage = Footage(clarity=2)
    library = footage.library(45, CAKE) + footage.library(15)
    detector = train(EventKit(CAKE), [], library)
    assert np.mean((detector.probabilities(library) >= detector.threshold) == (np.arange(60) < 45)) >= 0.95


def test_a_description_is_enough_where_the_name_says_nothing():
    footage, kit = Footage(), EventKit("E006", "Definition: A birthday cake is served.\n\n objects: a birthday cake")
    assert precision_on(train(kit, [], footage.library(50)), footage.library(10, CAKE), footage.library(50)) > 0.95


def test_the_name_counts_when_heard_or_read_and_other_words_change_nothing():
    footage = Footage()
    detector = train(EventKit("spelling bee"), [], footage.library(50))
    heard, read = footage.video(speech="Welcome to the spelling bee."), footage.showing(text="SPELLING BEE")
    silent, chatty = (Footage(1).showing(speech=speech) for speech in ("", "nice weather today"))
    assert detector.probabilities([heard])[0] > detector.threshold
    assert detector.contributions(read)["keywords"] > 1.5
    assert detector.probabilities([silent]) == detector.probabilities([chatty])


def test_words_that_a_few_positives_happen_to_say_are_no_evidence():
    footage = Footage()
    positives = [footage.showing(SECRET, speech=f"{footage.small_talk()} {word}") for word in ("cow", "kettle", "hay")]
    others = [footage.showing(speech=footage.small_talk()) for _ in range(60)]
    assert train(NAMELESS, labelled(positives) + labelled(others, "negative")).speech_weights == {}


def test_more_examples_are_better():
    footage = Footage(noise=1.2)
    positives, negatives = labelled(footage.library(100, SECRET)), labelled(footage.library(100), "negative")
    new = footage.library(40, SECRET), footage.library(160)
    curve = [precision_on(train(NAMELESS, positives[:n] + negatives), *new) for n in (0, 1, 5, 10, 100)]
    assert np.diff(curve).min() > -0.1, curve  # the first two are near chance, which varies by that much
    assert curve[0] < 0.5 < 0.9 < curve[2], curve


def test_positives_alone_find_the_unlabelled_positives_in_their_own_background():
    footage = Footage()
    hidden, others = footage.library(15, SECRET), footage.library(85)
    detector = train(NAMELESS, labelled(footage.library(5, SECRET)), hidden + others)
    assert detector.probabilities(hidden).min() > detector.threshold > detector.probabilities(others).max()
    assert 78 <= detector.report["background"] <= 85


def test_near_misses_teach_the_difference():
    footage = Footage()
    examples = labelled(footage.library(6, CAKE, SECRET)) + labelled(footage.library(6, CAKE), "near-miss")
    detector = train(EventKit(CAKE), examples, footage.library(50))
    assert precision_on(detector, footage.library(10, CAKE, SECRET), footage.library(10, CAKE)) > 0.95


def test_marked_spans_outweigh_what_else_the_positives_share():
    footage = Footage()
    tapes = [footage.video(LOGO, LOGO, SECRET, *footage.everyday(3)) for _ in range(4)]
    detector = train(NAMELESS, [Example(tape, "positive", 8, 12) for tape in tapes], footage.library(50))
    assert detector.probabilities(footage.library(5, SECRET)).min() > detector.threshold
    assert detector.probabilities(footage.library(5, LOGO, LOGO)).max() < detector.threshold


def test_spans_of_one_tape_find_the_rest_with_no_other_video():
    footage = Footage()
    subjects = footage.everyday(600)
    subjects[50::100] = [SECRET] * 6
    tape = footage.video(*subjects)
    detector = train(NAMELESS, [Example(tape, "positive", start, start + 4) for start in (200, 600, 1000)], [tape])
    assert [moment.start for moment in detector.moments(tape)] == [200, 600, 1000, 1400, 1800, 2200]


def test_long_positives_need_no_marks():
    footage = Footage()
    detector = train(NAMELESS, labelled(footage.library(5, SECRET, SECRET, shots=200)), footage.library(50))
    assert precision_on(detector, footage.library(10, SECRET), footage.library(50)) > 0.95


def test_progress_only_rises():
    shares = []
    train(EventKit(CAKE), [], progress=lambda share, step: shares.append(share))
    assert shares == sorted(set(shares))
    assert 0 == shares[0] < shares[-1] < 1


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([("yes",)], 'has the label "yes"'),
        ([("positive", 30, 40)], "starts at 30 s and covers nothing of its video, which lasts 8 s"),
        ([("positive", 5, 2)], "covers nothing"),
        ([("positive", float("nan"), 2)], "covers nothing"),
        ([("positive",), ("near-miss",)], "both positive and near-miss"),
    ],
)
def test_labels_that_cannot_train_get_one_line(labels, message):
    video = Footage().video(1, 2)
    with pytest.raises(RecountError, match=f'^"E021" .*{message}[^\n]*$'):
        train(NAMELESS, [Example(video, *label) for label in labels])
