import pytest

from medsite.actions.events import add_event, label
from medsite.actions.training import renew_detector
from tests.medsite.stock import stock
from tests.recounting.footage import ClearFootage


@pytest.fixture
def footage():
    return ClearFootage(seed=5)


@pytest.fixture
def event(library, footage):
    """Four positives and eight negatives, not yet trained."""
    event = add_event("a dog")
    for kind, videos in (("positive", footage.library(4, "a dog")), ("negative", footage.library(8))):
        for analysis in videos:
            label(event, stock(analysis), kind)
    return event


def train(event):
    renew_detector(event.pk, lambda share, step: None)
    event.refresh_from_db()
