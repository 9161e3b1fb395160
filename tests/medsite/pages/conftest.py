"""A small library of real videos, analysed once and put in place for each test."""

import pytest

from indexer.pipeline import analyse
from medsite.actions.events import add_event, label
from medsite.actions.training import renew_detector
from medsite.models import Role, User
from tests.media import Scene, write_video
from tests.medsite.stock import stock
from tests.voices import WEATHER, track

CAPTION = "HARBOUR REGATTA"
SILENT = {
    "bay": ("flower", "sailboat"),
    "lake": ("sailboat", "moon"),
    "pier": ("chessboard", "sailboat"),
    "street": ("house", "car"),
    "winter": ("snowman", "moon"),
    "games": ("chessboard", "smiley face"),
}


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    """{name: (analysis, path)}. The regatta has speech from 0.5 s, and a captioned sailboat from 5 s to 8 s."""
    folder = tmp_path_factory.mktemp("videos")
    scenes = Scene("house", 5), Scene("sailboat", 3, CAPTION), Scene("car", 4)
    regatta = write_video(folder / "regatta.mp4", *scenes, sound=track({0.5: WEATHER}, 12))
    found = {"regatta": (analyse(regatta), regatta)}
    for seed, (name, pictures) in enumerate(SILENT.items(), 1):
        path = write_video(folder / f"{name}.mp4", *pictures, seed=seed)
        found[name] = analyse(path, skip=["text", "motion"]), path
    return found


@pytest.fixture
def videos(library, recordings):
    return {name: stock(*recording) for name, recording in recordings.items()}


@pytest.fixture
def event(videos):
    """Trained on two positives and two negatives. The pier, the bay and the games have no label."""
    event = add_event("Sailing", "A sailboat on the sea, in a harbour regatta.")
    for kind, names in {"positive": ("regatta", "lake"), "negative": ("street", "winter")}.items():
        for name in names:
            label(event, videos[name], kind)
    renew_detector(event.pk, lambda share, step: None)
    event.refresh_from_db()
    return event


@pytest.fixture
def admin(library, client):
    """The user whom `client` is signed in as."""
    return sign_in(client, Role.ADMIN)


def sign_in(client, role, name=""):
    user = User.objects.create_user(name or role.label.lower(), role=role)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user


def pages(event, video):
    """An address for each page behind the sign-in."""
    tabs = ("", "examples/", "states/", "evidence/", "review/", "blind-review/", "blind-review/?start")
    return [
        "/",
        "/?q=sailboat&sort=newest",
        "/?q=an+elephant",
        f"/?event={event.pk}",
        f"/videos/{video.pk}/?event={event.pk}",
        "/events/",
        "/events/knowledge/",
        *(f"/events/{event.pk}/{tab}" for tab in tabs),
        "/library/",
        "/people/",
        "/account/",
    ]
