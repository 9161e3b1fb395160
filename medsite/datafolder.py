"""The library's own folder. It holds transcripts and password hashes, so only its owner may enter."""

import secrets
from pathlib import Path

from filelock import FileLock

from indexer.errors import RecountError
from indexer.names import readable


def prepare(folder: Path) -> Path:
    folder = folder.expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise RecountError(
            f"Cannot keep a library in {readable(folder)}: {error.strerror}. Set RECOUNT_DATA."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    file = folder / "secret_key"
    with FileLock(folder / "setup.lock"):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()
