"""Reads a table of labels as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.errors import RecountError
from medsite.exports.spreadsheet import unguard

REQUIRED = ("event", "video", "label")
COLUMNS = (*REQUIRED, "start", "end")
SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows, for titles and notes above it
KINDS = {
    **dict.fromkeys(["positive", "yes", "true", "1"], "positive"),
    **dict.fromkeys(["negative", "no", "false", "0"], "negative"),
    "nearmiss": "near-miss",
}
CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*s?", re.ASCII | re.I)


class Row(NamedTuple):
    """The cells of one row, as typed. `number` is the row's in the spreadsheet."""

    number: int
    event: str
    video: str
    label: str
    start: str = ""
    end: str = ""


def read_rows(text: str, name: str) -> list[Row]:
    try:
        for separator in SEPARATORS:
            table = enumerate(
                csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True), 1
            )
            if header := find_header(table, name):
                return list(rows_below(header, table, name))
    except csv.Error as error:
        raise RecountError(f"{name} is not a table: {error}. Save it as CSV.") from error
    raise RecountError(f"{name} has no header row with the columns {', '.join(REQUIRED)}. Save it as CSV.")


def find_header(table: Iterator[tuple[int, list[str]]], name: str) -> list[str]:
    for number, cells in table:
        header = [cell.strip().casefold() for cell in cells]
        if set(REQUIRED) <= set(header):
            if twice := [column for column in COLUMNS if header.count(column) > 1]:
                raise RecountError(f"{name}, row {number}: there are two columns called {twice[0]}.")
            return header
        if number == HEADER_WITHIN:
            break
    return []


def rows_below(header: list[str], table: Iterator[tuple[int, list[str]]], name: str) -> Iterator[Row]:
    for number, cells in table:
        if "".join(cells[len(header) :]).strip():
            raise RecountError(f"{name}, row {number}: more cells than the header has. Quote those with a separator.")
        if [cell.strip().casefold() for cell in cells] == header:
            continue  # two files joined end to end
        named = {column: unguard(cell.strip()) for column, cell in zip(header, cells, strict=False)}
        if any(values := [named.get(column, "") for column in COLUMNS]):
            yield Row(number, *values)


def parse_kind(text: str) -> str:
    if kind := KINDS.get(re.sub(r"[\s_\-\u2010-\u2015]", "", text.casefold())):
        return kind
    raise RecountError(f'The label "{text}" is not positive, negative or near-miss.')


def parse_seconds(text: str) -> float | None:
    """Seconds, minutes:seconds or hours:minutes:seconds, with a decimal point or comma."""
    if not text:
        return None
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise RecountError(
            f'The comma in "{text}" may mark decimals or thousands. Write it with a point, or with none.'
        )
    if not (match := CLOCK.fullmatch(text)):
        raise RecountError(f'"{text}" is not a time. Write seconds, such as 83.5, or a clock, such as 1:23.5.')
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
