"""File names are bytes, and not always UTF-8, while databases keep only valid text."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote_to_bytes

from django.db import models

if TYPE_CHECKING:
    BinaryField = models.BinaryField[Path, Path]
else:
    BinaryField = models.BinaryField


class PathField(BinaryField):
    """A `Path`, stored as its exact bytes."""

    def from_db_value(self, value: Any, *_: Any) -> Path | None:
        return None if value is None else Path(os.fsdecode(bytes(value)))

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def value_to_string(self, obj: models.Model) -> str:
        return self.value_from_object(obj).as_uri()

    def to_python(self, value: Any) -> Path:
        return Path(os.fsdecode(unquote_to_bytes(value.removeprefix("file://")))) if isinstance(value, str) else value
