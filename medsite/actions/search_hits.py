"""One result: a video, and its evidence gathered into moments."""

from indexer import terms
from medsite.actions.search_ranks import Ranks
from medsite.actions.search_types import Hit, Moment
from medsite.models import Video
from recounting import Recounting

NOTE_SECONDS = 5.0  # a note marks an instant, and this much from there on is played


def make_hit(ranks: Ranks, row: int, video: Video, recounting: Recounting, duplicates: list[Video]) -> Hit:
    matched = ranks.matched(row, recounting)
    shared = {note: len(ranks.stems.intersection(terms.stems(note.text))) for note in video.notes.all()}
    notes = [note for note, count in shared.items() if "note" in matched and count == max(shared.values())]
    observations = recounting.observations if notes else recounting.best
    spans = [(Moment(each.start, each.end, each.time), each.importance) for each in observations]
    spans += [(Moment(note.time, min(note.time + NOTE_SECONDS, video.duration), note.time), 1.0) for note in notes]
    score, weak = float(ranks.scores[row]), not ranks.strong[row]
    return Hit(video, score, weak, matched, recounting, _joined(spans), notes, duplicates)


def _joined(spans: list[tuple[Moment, float]]) -> list[Moment]:
    """Spans that overlap become one, with the thumbnail and the importance of the most important. Best first."""
    joined: list[tuple[Moment, float]] = []
    for moment, importance in sorted(spans):
        if joined and moment.start < joined[-1][0].end:
            earlier, its_importance = joined.pop()
            time = moment.time if importance > its_importance else earlier.time
            moment, importance = (
                Moment(earlier.start, max(earlier.end, moment.end), time),
                max(importance, its_importance),
            )
        joined.append((moment, importance))
    return [moment for moment, _ in sorted(joined, key=lambda each: -each[1])]
