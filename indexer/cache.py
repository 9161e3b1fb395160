"""The folder that holds downloaded models and programs, outside any library."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import TypeVar

from indexer.errors import Unavailable

T = TypeVar("T")

listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


def model_folder() -> Path:
    """RECOUNT_MODELS, or Recount's part of the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("RECOUNT_MODELS") or user_cache_path("recount")).expanduser().absolute()


def built(name: str, build: Callable[[Path], object]) -> Path:
    """The folder `name`, which `build(empty_folder)` fills the first time that any process asks for it.

    It takes its name only when it is whole, so an interrupted build leaves nothing that looks finished.
    """
    folder = model_folder() / name
    if folder.is_dir():
        return folder

    from filelock import FileLock

    if report := listener.get():
        report(f"Setting up {name}. This happens once, and may take a few minutes.")
    draft = folder.with_name(f".{name}.draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    build(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise Unavailable(
            f"Cannot set up {name} in {folder.parent}: {error.strerror or error}. "
            "RECOUNT_MODELS can name another folder."
        ) from error
    return folder


@contextmanager
def announcing(report: Callable[[str], object]) -> Iterator[None]:
    """Within this, `report` gets a line for the user before anything is built."""
    token = listener.set(report)
    try:
        yield
    finally:
        listener.reset(token)


def download(repository: str, revision: str, file: str) -> Path:
    """One file of a published model, through Hugging Face's own cache."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"Cannot download {repository}: {cause}. Check the network, or copy the models folder "
            f"of another installation to {model_folder()}."
        ) from error


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Like `functools.cache`, but threads that ask at the same moment wait for one load."""
    lock, cached = threading.Lock(), cache(load)

    @wraps(load)
    def locked() -> T:
        with lock:
            return cached()

    return locked
