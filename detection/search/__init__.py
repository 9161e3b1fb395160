"""Search with no training: a typed query or an example against the frames and words of a library."""
