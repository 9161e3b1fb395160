"""Keeps glibc from holding on to freed memory, which would make a server's size creep. Elsewhere it does nothing."""

import ctypes
import threading
import time

M_ARENA_MAX = -8
TRIM_SECONDS = 10

_libc = ctypes.CDLL(None)
_is_glibc = hasattr(_libc, "malloc_trim")


def share() -> None:
    """Two heaps for all threads. By default there are up to eight a core, and each keeps its own peak."""
    if _is_glibc:
        _libc.mallopt(M_ARENA_MAX, 2)


def keep_trimming() -> None:
    """Gives the holes in those heaps back to the system, for as long as the process runs."""

    def trim() -> None:
        while True:
            time.sleep(TRIM_SECONDS)
            _libc.malloc_trim(0)

    if _is_glibc:
        threading.Thread(target=trim, daemon=True).start()
