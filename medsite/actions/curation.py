"""An event's whitelist, mappings and speech threshold, and verdicts on its observations."""

from collections import defaultdict
from dataclasses import dataclass

from indexer.concepts import Concept, vocabulary
from indexer.errors import RecountError
from medsite.actions.recounting import curation_of, recount_event, recounter_of, span_key
from medsite.models import ConceptRule, Event, Verdict, Video
from recounting import Candidate
from recounting.spans import covered_seconds

LONGEST_NAME = 100


@dataclass(frozen=True)
class WhitelistEntry:
    concept: Concept  # its name, its kind, and the general name that the global mapping gives it
    count: int  # held-out positives in which it was selected
    thumbnails: list[tuple[Video, float]]
    proposed: bool  # by training
    votes: int  # observations that named it and were marked right, less those marked wrong
    rule: bool | None  # an editor's choice
    allowed: bool  # the outcome of those three
    shown_as: str  # this event's mapping, if it has one


@dataclass(frozen=True)
class VerdictReport:
    marked: int
    right: int
    videos: int
    footage_share: float  # of those videos' length, that the right observations cover


def whitelist(event: Event) -> list[WhitelistEntry]:
    """Training's candidates, the most often selected first, then the other concepts that people have ruled on."""
    candidates = {candidate.concept: candidate for candidate in recounter_of(event).candidates}
    edits = curation_of(event)
    rulings = edits.rulings([name for name, candidate in candidates.items() if candidate.proposed])
    for name in sorted({*edits.allowed, *edits.shown_as, *edits.votes}):
        candidates.setdefault(name, Candidate(name, 0, False, ()))
    fingerprints = {fingerprint for candidate in candidates.values() for fingerprint, _ in candidate.examples}
    videos = Video.objects.in_bulk(fingerprints, field_name="fingerprint")
    concepts = {concept.name: concept for concept in vocabulary()}
    return [
        WhitelistEntry(
            concept=concepts[name],
            count=candidate.count,
            thumbnails=[(videos[key], time) for key, time in candidate.examples if key in videos],
            proposed=candidate.proposed,
            votes=edits.votes.get(name, 0),
            rule=edits.allowed.get(name),
            allowed=rulings.get(name, False),
            shown_as=edits.shown_as.get(name, ""),
        )
        for name, candidate in candidates.items()
        if name in concepts
    ]


def allow_concept(event: Event, concept: str, allowed: bool | None) -> None:
    """Put any concept on the whitelist, or ban it. None leaves it to training and verdicts again."""
    _set_rule(event, concept, allowed=allowed)


def map_concept(event: Event, concept: str, shown_as: str) -> None:
    """Show a concept under another name in this event. An empty name removes the mapping."""
    shown_as = " ".join(shown_as.split())
    if len(shown_as) > LONGEST_NAME or not shown_as.isprintable():
        raise RecountError(f"A concept's name must be plain text of at most {LONGEST_NAME} characters.")
    _set_rule(event, concept, shown_as=shown_as)


def _set_rule(event: Event, concept: str, **change: bool | str | None) -> None:
    typed = " ".join(concept.split())
    name = next((each.name for each in vocabulary() if each.name.casefold() == typed.casefold()), None)
    if name is None:
        raise RecountError(f"The vocabulary has no concept called “{typed}”.")
    ConceptRule.objects.update_or_create(event=event, concept=name, defaults=change)
    event.concept_rules.filter(allowed=None, shown_as="").delete()


def set_speech_threshold(event: Event, threshold: float | None) -> None:
    """Spoken words are shown above this importance, so 1 hides them all. None returns to the one from training."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise RecountError(f"The speech threshold must be from 0 to 1, not {threshold}.")
    event.speech_threshold = threshold
    event.save(update_fields=["speech_threshold"])


def give_verdict(event: Event, video: Video, type: str, start: float, end: float, right: bool | None) -> None:
    """Mark one of the observations now shown for a video as right or wrong. None takes the mark back."""
    key = span_key(type, start, end)
    where = {"event": event, "video": video, **dict(zip(("type", "start", "end"), key, strict=True))}
    if right is None:
        Verdict.objects.filter(**where).delete()
        return
    for each in recount_event(event, [video])[video.pk].best:
        if span_key(each.type, each.start, each.end) == key:
            # A verdict can change the names shown, and a second thought is still about the first ones.
            first = {"right": right, "concepts": list(each.concepts)}
            Verdict.objects.update_or_create(**where, defaults={"right": right}, create_defaults=first)
            return
    raise RecountError(f"{video} no longer has that observation. Reload the page to see its evidence.")


def verdict_report(event: Event) -> VerdictReport:
    verdicts = list(event.verdicts.select_related("video"))
    right: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.right:
            right[verdict.video_id].append((verdict.start, verdict.end))
    videos = {verdict.video for verdict in verdicts}
    footage = sum(video.duration for video in videos)
    covered = sum(map(covered_seconds, right.values()))
    return VerdictReport(len(verdicts), sum(map(len, right.values())), len(videos), covered / footage if footage else 0)
