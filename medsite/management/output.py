"""Text that is safe to print."""

import re
import sys

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def harmless(text: object) -> str:
    """Names and transcripts may hold escape codes, which a terminal would obey."""
    return CONTROL.sub(" ", str(text))


def tell(text: object) -> None:
    """On stderr, so that stdout holds results alone."""
    print(harmless(text), file=sys.stderr)
