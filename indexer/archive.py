"""Arrays plus JSON as one run of bytes, stamped with its kind and version. Reading one never runs code."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

from indexer.errors import RecountError

# The JSON travels as one more array, because safetensors reads its own metadata from files only, not from bytes.
HEADER = "__header__"


class Damaged(RecountError):
    """The bytes are not a whole archive."""


def pack(kind: str, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray], version: int = 1) -> bytes:
    """`meta` is anything that JSON holds, NumPy's numbers included. Raise `version` when a kind's layout changes."""
    header = json.dumps({"kind": kind, "version": version, "meta": meta}, default=lambda value: value.tolist())
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return safetensors.numpy.save({**contiguous, HEADER: np.frombuffer(header.encode(), np.uint8)})


def unpack(kind: str, data: bytes, version: int = 1) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The `meta` and `arrays` that were packed. `version` is the newest that the caller can read."""
    try:
        arrays = safetensors.numpy.load(data)
        header = json.loads(arrays.pop(HEADER).tobytes())
        found_kind, found_version, meta = header["kind"], header["version"], header["meta"]
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise Damaged(f"A stored {kind} is damaged. Restore it from a backup, or make it again.") from error
    if found_kind != kind:
        raise RecountError(f"Expected a stored {kind}, but found a {found_kind}.")
    refuse_newer(f"A stored {kind}", found_version, version)
    return meta, arrays


def refuse_newer(what: str, found: int, known: int) -> None:
    if found > known:
        raise RecountError(
            f"{what} was written by a newer Recount (format {found}; this one reads up to {known}). Upgrade Recount."
        )
