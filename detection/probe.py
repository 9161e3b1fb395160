"""An event kit as something to look for in the picture."""

from collections.abc import Sequence

from detection.kit import EventKit
from detection.search.probe import Probe, blend, text_probe
from indexer.analysis import Analysis


def kit_probe(kit: EventKit, library: Sequence[Analysis]) -> Probe:
    """The name has at least as much say as the description, however long that is."""
    probe = text_probe(kit.name)
    return blend([probe, blend([text_probe(passage) for passage in kit.passages])]) if kit.passages else probe
