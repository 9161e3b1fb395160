import pytest

from detection.examples import Example
from detection.fisher import Codebook
from detection.kit import EventKit
from detection.training import train
from recounting import Recounter
from tests.analyses import Footage

SIREN, SHOTS = 9, 6


def heard(footage, siren_in=None):
    """The same pictures every time, with everyday sounds in all shots but one."""
    sounds = [SIREN if shot == siren_in else footage.random.integers(1, 5) for shot in range(SHOTS)]
    return footage.video(*["a forest"] * SHOTS, seconds=3, sound=sounds)


@pytest.fixture(scope="module")
def recounter():
    footage, kit = Footage(seed=3), EventKit("batch seven")
    examples = [Example(heard(footage, shot), "positive") for shot in range(SHOTS)]
    examples += [Example(heard(footage), "negative") for _ in range(20)]
    codebook = Codebook.fit([example.analysis.sound for example in examples])
    return Recounter.train(train(kit, examples, codebooks={"sound": codebook}), kit, examples)


def test_where_sound_carries_a_hit_its_best_seconds_are_the_evidence(recounter):
    recounting = recounter.recount(heard(Footage(seed=4), siren_in=4))
    assert [(each.type, each.start, each.end) for each in recounting.observations] == [("sound", 12, 15)]
    assert recounting.summary == "It sounds like the examples."


def test_everyday_sound_is_no_evidence(recounter):
    assert recounter.recount(heard(Footage(seed=4))).observations == ()
