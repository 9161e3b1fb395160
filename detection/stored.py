"""Nested dataclasses as named values, which are arrays or JSON, and back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np

from indexer import archive

ARRAYS = dict[str, np.ndarray]


def flatten(record: Any, prefix: str = "") -> dict[str, Any]:
    """{dotted path: value} for every field."""
    types = get_type_hints(type(record))
    values: dict[str, Any] = {}
    for field in fields(record):
        value, path = getattr(record, field.name), prefix + field.name
        if types[field.name] == ARRAYS:
            values |= {f"{path}.{name}": array for name, array in value.items()}
        else:
            values |= flatten(value, f"{path}.") if is_dataclass(value) else {path: value}
    return values


def restore(record_type: Any, values: Mapping[str, Any], prefix: str = "") -> Any:
    """The inverse of `flatten`."""
    types, arguments = get_type_hints(record_type), {}
    for field in fields(record_type):
        kind, path = types[field.name], prefix + field.name
        if kind == ARRAYS:
            arguments[field.name] = {key[len(path) + 1 :]: values[key] for key in values if key.startswith(f"{path}.")}
        else:
            arguments[field.name] = restore(kind, values, f"{path}.") if is_dataclass(kind) else values[path]
    return record_type(**arguments)


def pack(kind: str, values: Mapping[str, Any], version: int) -> bytes:
    arrays = {path: value for path, value in values.items() if isinstance(value, np.ndarray)}
    return archive.pack(kind, {path: values[path] for path in values if path not in arrays}, arrays, version)


def unpack(kind: str, data: bytes, version: int) -> dict[str, Any]:
    meta, arrays = archive.unpack(kind, data, version)
    return meta | arrays
