"""What a search is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from detection.search.query import Query, parse
from indexer.errors import RecountError
from medsite.models import Event, Note, Video
from recounting import Recounting

KINDS = ("visual", "speech", "text", "sound", "name", "note")
"""Where a match can be. The first four are the types of observation; only a trained event is heard in sound."""

SORTS = ("relevance", "newest", "oldest")
MOST_MARKS = 200
LARGEST = 2**53


@dataclass(frozen=True)
class Request:
    """A search by `event`, or by any mix of `text`, `like` and `picture`. With none, it lists the library."""

    text: str = ""
    event: Event | None = None
    like: tuple[int, float] | None = None  # a video's id and a time in it
    picture: str = ""  # from `picture_token`
    right: tuple[int, ...] = ()  # ids of videos marked right
    wrong: tuple[int, ...] = ()
    folder: int | None = None
    dates: tuple[date | None, date | None] = (None, None)  # first and last day
    lengths: tuple[float | None, float | None] = (None, None)  # least and most seconds
    kinds: tuple[str, ...] = ()  # some of KINDS; none means all
    sort: str = "relevance"
    weaker: bool = False  # go on past the cutoff
    everything: bool = False  # every video once, with no cutoff or folding
    text_only: bool = False  # do not take the text as a trained event's name
    offset: int = 0
    limit: int = 20

    def __post_init__(self) -> None:
        if unknown := set(self.kinds) - set(KINDS):
            raise RecountError(f"{min(unknown)} is not a kind of evidence. Choose from: {', '.join(KINDS)}.")
        if self.sort not in SORTS:
            raise RecountError(f"{self.sort} is not a way to sort. Choose from: {', '.join(SORTS)}.")
        if not all(0 <= number < LARGEST for number in (self.offset, self.limit, *self.right, *self.wrong)):
            raise RecountError("An offset, a limit or a video's number is out of range.")
        if len(self.right) + len(self.wrong) > MOST_MARKS:
            raise RecountError(f"A search can have {MOST_MARKS} marks. Save it as an event, which can have any number.")

    @classmethod
    def from_address(cls, parameters: Mapping[str, Any]) -> "Request":
        """From checked parameters, under the names that they have in the site's addresses and in the API."""
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        like, at = given.pop("like", None), given.pop("at", 0.0)
        return cls(
            text=given.pop("q", ""),
            like=like and (like, at),
            right=tuple(given.pop("right")),
            wrong=tuple(given.pop("wrong")),
            dates=(given.pop("after", None), given.pop("before", None)),
            lengths=(given.pop("shortest", None), given.pop("longest", None)),
            kinds=tuple(given.pop("kind")),
            everything=given.pop("all", False),
            **given,
        )

    @property
    def query(self) -> Query:
        """An event that has no detector is found by its name, in which nothing is an operator."""
        return Query((self.event.name,)) if self.event else parse(self.text)


class Moment(NamedTuple):
    """A stretch of a hit that is worth watching. `time` is that of its thumbnail."""

    start: float
    end: float
    time: float


@dataclass(frozen=True)
class Hit:
    video: Video  # with its files prefetched
    score: float  # from 0 to 1
    weak: bool  # below the cutoff
    matched: tuple[str, ...]  # some of KINDS
    recounting: Recounting
    moments: list[Moment]  # the best first
    notes: list[Note] = field(default_factory=list)  # those that matched
    duplicates: list[Video] = field(default_factory=list)  # near copies, folded into this hit


@dataclass(frozen=True)
class Page:
    hits: list[Hit] = field(default_factory=list)
    more: bool = False  # there are hits after these
    count: int = 0  # hits above the cutoff, less the copies folded so far: on the last page, the weaker ones' offset
    weaker_count: int = 0  # hits below it, which `Request.weaker` adds
    suggested_events: list[Event] = field(default_factory=list)
    event: Event | None = None  # the trained event whose detector gave the ranking
