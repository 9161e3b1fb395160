"""Text files as editors and spreadsheets save them."""

from pathlib import Path
from typing import IO

import charset_normalizer

from indexer.errors import RecountError
from indexer.names import readable

MAX_BYTES = 100 * 2**20


def read_stream(file: IO[bytes], name: str) -> str:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise RecountError(f"{name} is larger than {MAX_BYTES >> 20} MB, the limit for a text file.")
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise RecountError(f"{name} is not a text file. Save it as plain text or CSV, in UTF-8.")
    return str(text)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, readable(path))
    except OSError as error:
        raise RecountError(f"Cannot read {readable(path)}: {error.strerror}.") from error
