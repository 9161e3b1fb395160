from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import pytest

from indexer import cache
from indexer.errors import Unavailable


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOUNT_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


def test_a_folder_is_built_once_however_many_ask(models):
    builds = []
    with ThreadPoolExecutor(8) as threads:
        folders = set(threads.map(lambda _: cache.built("model", builds.append), range(8)))
    assert folders == {models / "model"}
    assert len(builds) == 1


def test_an_interrupted_build_leaves_nothing(models):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.built("model", interrupted)
    assert [file.name for file in cache.built("model", lambda folder: (folder / "whole").touch()).iterdir()] == [
        "whole"
    ]


def test_only_a_build_is_announced():
    lines = []
    with cache.announcing(lines.append):
        for _ in range(2):
            cache.built("model", lambda folder: None)
    assert [line.partition(".")[0] for line in lines] == ["Setting up model"]


def test_a_folder_that_cannot_be_made_is_reported_with_the_setting(models):
    models.touch()
    with pytest.raises(Unavailable, match=r"Cannot set up model in .*RECOUNT_MODELS"):
        cache.built("model", lambda folder: None)


def test_a_failed_download_is_one_line(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(Unavailable, match=r"\ACannot download nobody/nothing: .*Check the network.*\Z"):
        cache.download("nobody/nothing", "0" * 40, "model.safetensors")
