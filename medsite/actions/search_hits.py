"""One result: a video, and its evidence gathered into moments."""

from indexer import terms
from medsite.actions.search_ranks import Ranks
from medsite.actions.search_types import Hit, Moment
from medsite.models import Video
from recounting import Recounting
from recounting.spans import joined

NOTE_SECONDS = 5.0  # a note marks an instant, and this much from there on is played


def make_hit(ranks: Ranks, row: int, video: Video, recounting: Recounting, duplicates: list[Video]) -> Hit:
    matched = ranks.matched(row, recounting)
    shared = {note: len(ranks.stems.intersection(terms.stems(note.text))) for note in video.notes.all()}
    notes = [note for note, count in shared.items() if "note" in matched and count == max(shared.values())]
    observations = recounting.observations if notes else recounting.best
    spans = [(Moment(each.start, each.end, each.time), each.importance) for each in observations]
    spans += [(Moment(note.time, min(note.time + NOTE_SECONDS, video.duration), note.time), 1.0) for note in notes]
    score, weak = float(ranks.scores[row]), not ranks.strong[row]
    return Hit(video, score, weak, matched, recounting, _moments(spans), notes, duplicates)


def _moments(spans: list[tuple[Moment, float]]) -> list[Moment]:
    """Spans that touch become one, with the thumbnail and the importance of the most important. Best first."""
    moments = []
    for start, end, members in joined(spans, lambda each: (each[0].start, each[0].end)):
        best, importance = max(members, key=lambda each: each[1])
        moments.append((Moment(start, end, best.time), importance))
    return [moment for moment, _ in sorted(moments, key=lambda each: -each[1])]
