"""Searching, and taking the results away."""

from datetime import date
from typing import Any, Literal

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Query, Router, Schema, UploadedFile

from medsite import exports
from medsite.actions.search import KINDS, SORTS, Request, picture_token, search
from medsite.api.schemas import A_FILE, Id, Result, ResultFormat, Seconds, Subject, Text
from medsite.exports.shapes import result_json
from medsite.forms.search import MOST_AT_ONCE, PAGE_SIZE
from medsite.models import Event

router = Router(tags=["search"])


class Search(Subject):
    """The parameters have the names that they have in the site's addresses."""

    like: Id | None = Field(None, description="A video whose moment `at` is the example")
    at: Seconds = 0
    picture: Text = Field("", description="An example picture, from POST /search/picture")
    right: list[Id] = Field([], description="Videos marked right")
    wrong: list[Id] = Field([], description="Videos marked wrong")
    folder: Id | None = None
    after: date | None = Field(None, description="Shot on this day or later")
    before: date | None = None
    shortest: Seconds | None = None
    longest: Seconds | None = None
    kind: list[Literal[*KINDS]] = []  # type: ignore[valid-type]
    sort: Literal[*SORTS] = "relevance"  # type: ignore[valid-type]
    weaker: bool = Field(False, description="Go on past the cutoff")
    all: bool = Field(False, description="Every video once, with no cutoff or folding")
    text_only: bool = Field(False, description="Ignore trained events")
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(PAGE_SIZE, ge=1, le=MOST_AT_ONCE)

    def request(self) -> Request:
        return Request.from_address(self.dict() | {"event": self.event and get_object_or_404(Event, pk=self.event)})


class Hit(Result):
    weak: bool = Field(description="Below the cutoff")
    matched: list[str]
    duplicates: list[int] = Field(description="Near copies, folded into this hit")


class Results(Schema):
    query: str
    results: list[Hit]
    more: bool
    count: int = Field(description="Videos above the cutoff")
    weaker_count: int
    event: int | None = Field(description="The trained event that gave the ranking")
    suggested_events: list[int]


class Picture(Schema):
    picture: str


@router.get("/search", response=Results)
def search_videos(request: HttpRequest, asked: Query[Search]) -> dict[str, Any]:
    """Rank the library, with the evidence for each hit. With nothing to look for, list it by date."""
    wanted = asked.request()
    page = search(wanted)
    hits = [
        {**result_json(hit), "weak": hit.weak, "matched": hit.matched, "duplicates": [v.pk for v in hit.duplicates]}
        for hit in page.hits
    ]
    return {
        **vars(page),
        "query": str(wanted.event or wanted.text),
        "results": hits,
        "event": page.event and page.event.pk,
        "suggested_events": [event.pk for event in page.suggested_events],
    }


@router.get("/search/export", openapi_extra=A_FILE)
def export_search(request: HttpRequest, format: ResultFormat, asked: Query[Search]) -> FileResponse:
    """The same results as a spreadsheet, clips, a reel or a timeline."""
    return exports.export_search(format, asked.request()).response()


@router.post("/search/picture", response=Picture)
def example_picture(request: HttpRequest, file: File[UploadedFile]) -> dict[str, str]:
    """Turn a picture into the `picture` parameter of a search. Nothing is stored."""
    return {"picture": picture_token(file.read())}
