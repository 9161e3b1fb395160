"""File names and times as people read them."""

import os
import unicodedata


def readable(path: os.PathLike | str) -> str:
    """Valid, composed Unicode, whatever bytes the name holds. For showing and matching, never for opening."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="replace"))


def clock(seconds: float) -> str:
    """As a player shows it: 1:05, or 1:02:05 from an hour on."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def between(start: float, end: float) -> str:
    """As 1:05-1:08, with a dash. A span within one second ends at the next, so that it does not look empty."""
    return f"{clock(start)}\N{EN DASH}{clock(max(end, int(start) + 1))}"
