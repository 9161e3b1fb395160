"""The stopwatch and the tables that the benchmarks share."""

import statistics
import timeit
from collections.abc import Callable, Mapping

REPEAT_WITHIN = 1.0  # seconds; what takes longer is timed once


def seconds(action: Callable[[], object]) -> float:
    return timeit.timeit(action, setup="gc.enable()", number=1)


def milliseconds(action: Callable[[], object], runs: int = 5) -> float:
    """The median of up to so many runs."""
    times: list[float] = []
    while len(times) < runs and sum(times) < REPEAT_WITHIN:
        times.append(seconds(action))
    return 1000 * statistics.median_low(times)


def print_table(title: str, columns: Mapping[str, Mapping[str, float]]) -> None:
    """Markdown, with a row for each name that any column has."""
    print(f"| {title} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        cells = (_figure(figures[name]) if name in figures else "" for figures in columns.values())
        print(f"| {name} | {' | '.join(cells)} |")
    print(flush=True)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"
