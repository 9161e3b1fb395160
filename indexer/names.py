"""File names as people read them."""

import os
import unicodedata


def readable(path: os.PathLike | str) -> str:
    """Valid, composed Unicode, whatever bytes the name holds. For showing and matching, never for opening."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="replace"))
