"""What a training leaves behind, as one file in Django's storage."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.core.files.storage import default_storage

from detection.detector import Detector
from indexer import archive
from indexer.errors import RecountError
from medsite.models import DetectorVersion
from recounting import Recounter

KIND = "trained event"


class Learned(NamedTuple):
    detector: Detector
    recounter: Recounter

    def to_bytes(self) -> bytes:
        parts = {"detector": self.detector.to_bytes(), "recounter": self.recounter.to_bytes()}
        return archive.pack(KIND, {}, {name: np.frombuffer(data, np.uint8) for name, data in parts.items()})


def learned(version: DetectorVersion) -> Learned:
    try:
        return read(str(version.file.name))
    except FileNotFoundError as error:
        raise RecountError(f"The file of {version} is missing. Restore it, or train the event again.") from error


@lru_cache(128)
def read(name: str) -> Learned:
    """A file's name is never used twice, so what was read under it stays true."""
    with default_storage.open(name) as file:
        _, parts = archive.unpack(KIND, file.read())
    detector = Detector.from_bytes(parts["detector"].tobytes())
    return Learned(detector, Recounter.from_bytes(parts["recounter"].tobytes(), detector))
