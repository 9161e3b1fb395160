import pytest

from detection.examples import Example
from detection.kit import EventKit
from detection.training import train
from recounting import Recounter
from tests.recounting.footage import ClearFootage


@pytest.fixture
def footage():
    return ClearFootage(seed=7)


@pytest.fixture(scope="session")
def dogs():
    """Examples in which one shot of six shows a dog."""
    footage = ClearFootage(seed=1)
    positives = [Example(analysis, "positive") for analysis in footage.library(6, "a dog")]
    return positives + [Example(analysis, "negative") for analysis in footage.library(24)]


@pytest.fixture(scope="session")
def recounter(dogs):
    kit = EventKit("a dog")
    return Recounter.train(train(kit, dogs), kit, dogs)
