"""What several parts of the API take or give."""

from typing import Annotated, Literal, TypeAlias

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination

from medsite.exports import formats_for
from medsite.forms.fields import MAX_ID, MAX_SECONDS

Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot hold a NUL
ObservationType = Literal["visual", "speech", "text", "sound"]
ResultFormat: TypeAlias = Literal[*formats_for("results")]  # type: ignore[valid-type]
TranscriptFormat: TypeAlias = Literal[*formats_for("transcript")]  # type: ignore[valid-type]

A_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {"schema": {"format": "binary"}}}}}}


class Pages(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=1000)
        offset: int = Field(0, ge=0, le=10**9)


class Subject(Schema):
    q: Text = Field("", description='Words, which may hold "exact words", -word, and A then B')
    event: Id | None = None


class Span(Schema):
    start: Seconds
    end: Seconds


class TimedText(Span):
    text: Text


class Observation(TimedText):
    type: ObservationType
    importance: float
    confidence: float


class Result(Schema):
    id: int
    video: str = Field(description="The file's path")
    score: float
    summary: str
    evidence: list[Observation]


class Job(Schema):
    state: Literal["waiting", "running", "done", "failed"]
    progress: float
    message: str = Field(description="The step under way, or the reason for a failure")
