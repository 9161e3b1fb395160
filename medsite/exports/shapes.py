"""Results and videos as JSON, in the one shape that `--json`, the API and downloads share."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO, Protocol

from indexer.analysis import Analysis, Phrase, Word
from medsite.models import Video
from recounting import Observation, Recounting


class Result(Protocol):
    """A search's hit, or any other video with a score and a recounting."""

    @property
    def video(self) -> Video: ...
    @property
    def score(self) -> float: ...
    @property
    def recounting(self) -> Recounting: ...


def results_json(query: str, results: Iterable[Result]) -> dict[str, Any]:
    return {"query": query, "results": [result_json(result) for result in results]}


def result_json(result: Result) -> dict[str, Any]:
    return {
        "id": result.video.pk,
        "video": path_of(result.video),
        "score": float(result.score),  # not rounded, so that sorting by it gives the ranking back
        "summary": result.recounting.summary,
        "evidence": [observation_json(observation) for observation in result.recounting.best],
    }


def observation_json(observation: Observation) -> dict[str, Any]:
    return {
        **_span(observation.start, observation.end),
        "type": observation.type,
        "text": observation.text,
        "importance": round(float(observation.importance), 4),
        "confidence": round(float(observation.confidence), 4),
    }


def video_json(video: Video, analysis: Analysis) -> dict[str, Any]:
    """`speech` has one entry a word."""
    return {
        "id": video.pk,
        "video": path_of(video),
        "duration": round(float(analysis.media.duration), 3),
        "shots": [_span(start, end) for start, end in analysis.picture.shots],
        "speech": [_timed_text(word) for word in analysis.speech],
        "text": [_timed_text(phrase) for phrase in analysis.text],
    }


def write_json(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    out.write(json.dumps(results_json(title, results), indent=2).encode() + b"\n")


def path_of(video: Video) -> str:
    """A path that opens the file or, for a video that has none left, its name."""
    return str(file.path) if (file := video.file) else video.name


def _timed_text(item: Word | Phrase) -> dict[str, Any]:
    return {**_span(item.start, item.end), "text": item.text}


def _span(start: float, end: float) -> dict[str, float]:
    return {"start": round(float(start), 3), "end": round(float(end), 3)}
