"""A small collection of real files, and what a library that met no trouble answers about it."""

import pytest

from tests.command_line import CommandLine
from tests.media import Scene, write_video
from tests.medsite.operations.collection import OTHERS, answers, roughly, teach
from tests.voices import WEATHER, track


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    for n in range(8):
        write_video(folder / f"other{n}.mp4", OTHERS[n % 7], OTHERS[(n + 2) % 7], seed=n)
    for n in range(4):
        write_video(folder / f"sailing{n}.mp4", OTHERS[n], "sailboat", seed=n)
    write_video(folder / "forecast.mp4", Scene("moon", 5), sound=track({0.3: WEATHER}, 5))
    write_video(folder / "notice.mp4", Scene("house", 3, "Garage sale on Sunday"))
    labels = [f"sailing,sailing{n}.mp4,positive" for n in range(2)] + [
        f"sailing,other{n}.mp4,negative" for n in range(5)
    ]
    (folder / "labels.csv").write_text("\n".join(["event,video,label", *labels]))
    return folder


@pytest.fixture(scope="session")
def reference(collection, tmp_path_factory):
    """Indexed and trained on the embedded defaults. Tests that change a library copy this one."""
    with CommandLine(tmp_path_factory.mktemp("reference")) as recount:
        recount("index", collection)
        teach(recount, collection)
        yield recount


@pytest.fixture(scope="session")
def expected(reference):
    return roughly(answers(reference))
