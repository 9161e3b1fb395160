"""What several parts of the API take or give."""

from typing import Annotated, Literal

from ninja import Field, Schema

from medsite.exports import formats_for
from medsite.forms.fields import MAX_ID, MAX_SECONDS

Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot hold a NUL
ObservationType = Literal["visual", "speech", "text", "sound"]
ResultFormat = Literal[*formats_for("results")]  # type: ignore[valid-type]
TranscriptFormat = Literal[*formats_for("transcript")]  # type: ignore[valid-type]

A_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {"schema": {"format": "binary"}}}}}}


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
