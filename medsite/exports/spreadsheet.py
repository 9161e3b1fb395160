"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from medsite.exports.shapes import Result, result_json

# Apostrophes before a formula are guarded too, so that `unguard` gives back exactly what was written.
FORMULA = re.compile("'*(?:[\t\r\n]|\\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
EVIDENCE_COLUMNS = ("start", "end", "type", "text", "importance", "confidence")


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Starts with a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_guard(cell) for cell in row] for row in rows)
    return f"\ufeff{text.getvalue()}"


def unguard(cell: str) -> str:
    """A cell's text as it was before `write_csv`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def write_results(out: BinaryIO, title: str, results: Sequence[Result]) -> None:
    """One row an observation, and one for a video that has none."""
    rows = [
        (title, rank, result["video"], result["score"], *(evidence.get(column, "") for column in EVIDENCE_COLUMNS))
        for rank, result in enumerate(map(result_json, results), 1)
        for evidence in result["evidence"] or [{}]
    ]
    out.write(write_csv(("query", "rank", "video", "score", *EVIDENCE_COLUMNS), rows).encode(errors="replace"))


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
