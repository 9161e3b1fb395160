"""Failures that a user can act on. Each is shown as one line, never as a traceback."""


class RecountError(Exception):
    """The message names the thing at fault, the cause and, where there is one, the remedy."""


class UnreadableVideo(RecountError):
    """The file itself is at fault, so trying again is useless until it changes."""


class Unavailable(RecountError):
    """A server, a drive or a download is out of reach, and a later try may work."""
