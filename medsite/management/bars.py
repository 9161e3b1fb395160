"""Progress bars. They go to stderr, so that stdout holds results alone."""

from collections.abc import Iterator, Mapping

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column

from medsite.jobs.runner import run_now
from medsite.management.output import harmless
from medsite.models import Job


def progress_bar() -> Progress:
    console = Console(stderr=True)
    step = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=50))
    columns = (BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), step)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def run_with_bar(kind: str, targets: Mapping[int, tuple[str, float]]) -> Iterator[Job]:
    """`run_now` under one bar. Each target comes with its name and its weight in that bar."""
    shares = dict.fromkeys(targets, 0.0)
    with progress_bar() as bar:
        task = bar.add_task("", total=sum(weight for _, weight in targets.values()))

        def advance(job: Job) -> None:
            (name, weight), share = targets[job.target], job.progress if job.is_open else 1
            step = f"{name}: {job.message}" if job.message and job.is_open else name
            bar.update(task, advance=(share - shares[job.target]) * weight, description=harmless(step))
            shares[job.target] = share

        for job in run_now(kind, list(targets), advance):
            advance(job)
            yield job
