import numpy as np
import pytest

from detection.baselines import HMMDifference, PooledSVM
from detection.comparison import Comparison, cross_validation, held_out_scores, hold_out
from detection.evaluation import average_precision
from detection.examples import Example
from detection.kit import EventKit
from detection.methods import METHODS, Method, Task, find_method
from indexer.errors import RecountError
from tests.analyses import Footage
from tests.detection.hcrf.reference import ordered_videos

CAKE = "a birthday cake with candles"
NEED_MORE = ["isomer-dynamic", "isomer-actions", "isomer-motion", "isomer-sound", "isomer-speech", "isomer-text"]


def labelled(footage, positives, negatives):
    hits = [Example(video, "positive") for video in footage.library(positives, CAKE, CAKE, shots=4)]
    return hits + [Example(video, "negative") for video in footage.library(negatives, shots=4)]


@pytest.fixture(scope="module")
def split():
    footage = Footage(noise=0.2, clarity=2)
    return hold_out(Task(EventKit(CAKE), labelled(footage, 6, 25)), labelled(footage, 5, 20))


@pytest.mark.parametrize("name", [*(name for name in METHODS if name not in NEED_MORE), "hcrf-3-states"])
def test_every_method_that_reads_still_frames_finds_a_plain_event(name, split):
    scores = held_out_scores(find_method(name), [split])
    assert average_precision([example.positive for example in split[1]], scores) > 0.9


def test_a_method_with_nothing_to_learn_from_is_a_gap_in_the_table(split):
    comparison, names = Comparison(), {e.analysis.fingerprint: e.analysis.fingerprint for e in split[1]}
    for name in "svm-max", "isomer-speech":
        comparison.add(name, METHODS[name], [split], names)

    assert comparison.rows() == [
        ["Event", "svm-max", "isomer-speech"],
        [CAKE, "1.000", "-"],
        ["Mean AP", "1.000", "-"],
        ["p against svm-max", "-", "-"],
    ]
    assert [fault.split(":")[0] for fault in comparison.faults] == ["isomer-speech"]


def test_near_misses_are_negatives_unless_the_method_leaves_them_out(split):
    footage, (task, _) = Footage(1, noise=0.2, clarity=2), split
    misses = [Example(video, "near-miss") for video in footage.library(8, CAKE, "a bakery", shots=4)]
    more, probe = Task(task.kit, [*task.examples, *misses]), footage.library(1, CAKE, "a bakery", shots=4)

    assert METHODS["hcrf-no-near"].train(more)(probe) == METHODS["hcrf"].train(task)(probe)
    assert METHODS["hcrf"].train(more)(probe) < METHODS["hcrf"].train(task)(probe) - 1


def test_the_library_stands_in_for_negatives_and_a_sound_file_ranks_last(split):
    footage, positives = Footage(2), [example for example in split[0].examples if example.positive]
    score = METHODS["svm-max"].train(Task(EventKit(CAKE), positives, footage.library(10)))
    hit, miss, sound = score([footage.showing(CAKE), footage.showing(), footage.video()])

    assert hit > miss > sound == -np.inf
    with pytest.raises(RecountError, match="needs a positive and another video"):
        METHODS["svm-max"].train(Task(EventKit(CAKE), positives))


def test_spans_are_learned_and_tested_apart_from_the_rest_of_their_tape():
    footage = Footage(3, noise=0.2)

    def spans():
        tape = footage.video(CAKE, CAKE, "a train", "a forest", CAKE, "a beach")
        return [Example(tape, "positive", 0, 8), Example(tape, "negative", 8, 16), Example(tape, "positive", 16, 20)]

    first, between, second = held_out_scores(METHODS["svm-max"], [hold_out(Task(EventKit(CAKE), spans()), spans())])
    assert min(first, second) > between


def test_cross_validation_tests_each_label_once_and_never_on_a_video_that_it_learned_from(split):
    examples = [*split[0].examples, Example(split[0].examples[0].analysis, "negative", 0, 4)]
    splits = cross_validation(Task(EventKit(CAKE), examples), folds=10)

    def remembers(task):
        seen = {example.analysis.fingerprint for example in task.examples}
        return lambda videos: np.array([video.fingerprint in seen for video in videos])

    assert [sum(example.positive for example in test) for _, test in splits] == [1] * 6
    assert all(len(task.examples) + len(test) == len(examples) for task, test in splits)
    assert held_out_scores(Method("", remembers), splits).tolist() == [False] * len(examples)


def test_hmms_see_order_and_pooling_cannot():
    random = np.random.default_rng(0)
    train, (videos, y) = ordered_videos(random, 200), ordered_videos(random, 200)

    assert average_precision(y, HMMDifference(7).fit(*train).decision_function(videos)) > 0.9
    for pool in np.mean, np.max:
        assert average_precision(y, PooledSVM(pool).fit(*train).decision_function(videos)) < 0.45


def test_an_unknown_method_is_answered_with_the_known_ones():
    with pytest.raises(RecountError, match=r'no method "hcrf-0-states".*svm-max'):
        find_method("hcrf-0-states")
