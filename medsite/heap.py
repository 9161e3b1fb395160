"""Keeps glibc from holding on to freed memory, which would make a server's size creep. Elsewhere it does nothing."""

import ctypes

M_ARENA_MAX = -8

_libc = ctypes.CDLL(None)
_is_glibc = hasattr(_libc, "malloc_trim")


def share() -> None:
    """Two heaps for all threads. By default there are up to eight a core, and each keeps its own peak."""
    if _is_glibc:
        _libc.mallopt(M_ARENA_MAX, 2)


def trim() -> None:
    """Gives the holes in those heaps back to the system."""
    if _is_glibc:
        _libc.malloc_trim(0)
