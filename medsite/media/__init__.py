"""Pictures and playback of the library's files, on the same clock as their analyses."""
