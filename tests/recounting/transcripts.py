"""Analyses that hold only words."""

from indexer.analysis import Analysis, Media, Phrase, Word

BOX = (0.1, 0.7, 0.9, 0.8)


def spoken(text, unclear=(), duration=None):
    """Two words a second, each 0.4 s long. Those at the positions in `unclear` have a confidence of 0.4."""
    words = tuple(Word(n / 2, n / 2 + 0.4, word, 0.4 if n in unclear else 0.9) for n, word in enumerate(text.split()))
    return Analysis(text, Media(duration or len(words) / 2 + 1), speech=words)


def written(*texts):
    """A phrase every two seconds."""
    phrases = tuple(Phrase(2 * n, 2 * n + 2, text, 0.95, BOX) for n, text in enumerate(texts))
    return Analysis(" ".join(texts), Media(2 * len(texts)), text=phrases)
