"""Compare detection methods by their average precision.

Each method learns from the library's labels, or those of --train. It is scored on the labels of --test, whose videos
are never among its examples, or else by cross-validation. The last row is the randomisation test of each method
against the first.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser

from indexer.errors import RecountError
from indexer.names import readable
from indexer.textfile import read_text
from medsite.actions.labels import read_labels
from medsite.management.bars import progress_bar
from medsite.management.base import LibraryCommand, positive
from medsite.management.output import harmless, tell

if TYPE_CHECKING:
    from detection.comparison import Comparison


class Command(LibraryCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("methods", nargs="*", metavar="METHOD", help="default and name if none is given")
        parser.add_argument("--list", action="store_true", help="list the methods")
        parser.add_argument("--event", action="append", default=[], help="only this event; may be repeated")
        parser.add_argument("--train", type=Path, metavar="FILE", help="labels, as import_labels reads them")
        scoring = parser.add_mutually_exclusive_group()
        scoring.add_argument("--test", type=Path, metavar="FILE", help="labels, as import_labels reads them")
        scoring.add_argument("--folds", type=positive, default=5, metavar="N", help="of cross-validation (5)")
        parser.add_argument("--trec", type=Path, metavar="FOLDER", help="write TREC run files and judgements there")
        parser.add_argument("--json", action="store_true", help="one line a method")

    def handle(self, methods: list[str], folds: int, trec: Path | None, **options: Any) -> None:
        from detection.methods import METHODS  # scikit-learn would make --help slow
        from medsite.actions.evaluation import evaluate, write_trec

        if options["list"]:
            for name, summary in [*((n, m.summary) for n, m in METHODS.items()), ("hcrf-N-states", "N hidden states")]:
                print(f"{name:21}{summary}")
            return
        if folds < 2:
            raise RecountError("Cross-validation needs at least 2 folds.")
        train, test = (
            file and read_labels(read_text(file), readable(file)) for file in (options["train"], options["test"])
        )
        if trec:
            trec.mkdir(parents=True, exist_ok=True)
        with progress_bar() as bar:
            task = bar.add_task("", total=1)

            def progress(share: float, step: str) -> None:
                bar.update(task, completed=share, description=harmless(step))

            comparison = evaluate(methods or ["default", "name"], options["event"], train, test, folds, progress)
        for fault in comparison.faults:
            tell(fault)
        (print_json if options["json"] else print_table)(comparison)
        if trec:
            write_trec(comparison, trec)


def print_table(comparison: "Comparison") -> None:
    rows = comparison.rows()
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for event, *figures in rows:
        print(event.ljust(first), *map(str.rjust, figures, others), sep="  ")


def print_json(comparison: "Comparison") -> None:
    for method in comparison.scores:
        figures = {"ap": comparison.precisions(method), "mean_ap": comparison.mean(method)}
        print(json.dumps({"method": method, **figures, "p": comparison.p_value(method, next(iter(comparison.scores)))}))
