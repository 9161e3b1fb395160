"""Where only one channel tells the classes apart, it must carry the default detector."""

import numpy as np
import pytest

from detection.channels import ISOMER
from detection.detector import Detector
from detection.evaluation import average_precision
from detection.examples import Example
from detection.fisher import Codebook
from detection.kit import EventKit
from detection.training import train
from indexer.errors import RecountError
from tests.analyses import Footage

KIT = EventKit("E021")
Y = np.arange(38) < 8


def video(footage, telling=None):
    """Every channel is there. The telling one has a word of its own, or a texture of its own in the third shot."""
    words = {name: footage.small_talk() + " marmalade" * (name == telling) for name in ("speech", "text")}
    textures = {name: footage.random.integers(4, size=4) for name in ("sound", "motion")}
    if telling in textures:
        textures[telling][2] = 9
    return footage.showing(*[7] * (telling == "picture"), shots=4, **words, **textures)


def trained(telling, **options):
    footage = Footage()
    videos, new = ([video(footage, telling if positive else None) for positive in Y] for _ in range(2))
    codebooks = {name: Codebook.fit([getattr(video, name) for video in videos]) for name in ("sound", "motion")}
    examples = [Example(video, "positive" if y else "negative") for video, y in zip(videos, Y, strict=True)]
    return Detector.from_bytes(train(KIT, examples, codebooks=codebooks, **options).to_bytes()), new


@pytest.mark.parametrize("telling", ["speech", "text", "sound", "motion"])
def test_the_telling_channel_carries_and_explains(telling):
    detector, new = trained(telling)
    assert np.array_equal(detector.probabilities(new) >= detector.threshold, Y)
    contributions = detector.contributions(new[0])
    assert max(contributions, key=contributions.get) == detector.report["channels"][0]["name"] == telling

    spans, scores = detector.sound_evidence(new[0])
    assert bool(len(spans)) == (telling == "sound")
    if telling == "sound":
        assert 8 < spans[scores.argmax()].mean() < 12
        assert not len(detector.sound_evidence(new[-1])[0])
    if telling == "speech":
        assert max(detector.speech_weights, key=detector.speech_weights.get) == "marmalad"
    if telling == "text":
        assert detector.text_posterior("Nice marmalade") > 0.5 > detector.text_posterior("Nice weather")


@pytest.mark.parametrize("channel", ["vectors", "concepts", "hcrf", "frames", "likeness"])
def test_each_picture_channel_learns_alone(channel):
    detector, new = trained("picture", channels=[channel], plain_fusion=True)
    assert average_precision(Y, detector.probabilities(new)) > 0.9


def test_the_action_channel_reads_order():
    footage, actions = Footage(noise=0.2), ["swimming", "playing the piano"]
    videos = [footage.video(*actions[:: 1 if positive else -1]) for positive in (*Y, *Y)]
    examples = [Example(video, "positive" if y else "negative") for video, y in zip(videos, Y, strict=False)]
    assert average_precision(Y, train(KIT, examples, channels=["actions"]).probabilities(videos[len(Y) :])) == 1


def test_the_papers_system_weighs_its_seven_channels_alike():
    detector, _ = trained("speech", channels=ISOMER, plain_fusion=True)
    assert {row["name"]: row["weight"] for row in detector.report["channels"]} == dict.fromkeys(ISOMER, 1 / 7)


def test_a_channel_that_no_example_has_is_refused_in_one_line():
    examples = [Example(Footage(n).video(n), "negative" if n else "positive") for n in range(4)]
    with pytest.raises(RecountError, match='"E021" has too few labels to learn speech'):
        train(KIT, examples, channels=["speech"])
