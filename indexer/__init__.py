"""From a video file to its analysis, and from there to the store."""
