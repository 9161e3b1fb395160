"""The two papers' comparison tables, rebuilt on one of the corpus's folders.

The folder has train.csv and test.csv, or a plan.csv of spliced videos. RECOUNT_DATA must be a library in which its
videos are indexed.
"""

import argparse
import csv
from pathlib import Path

import benchmarks.django_library  # noqa: F401
from detection.comparison import figure
from medsite.actions.evaluation import evaluate
from medsite.actions.labels import FileLabel, read_labels
from medsite.exports.spreadsheet import write_csv

ISOMER_PARTS = ("static", "dynamic", "vectors", "concepts", "motion", "actions", "sound", "speech", "text")
TABLES = {  # each method is tested against the first of its table
    "HCRF Tables 2 to 4 and 6": ("hcrf", "hcrf-no-near", "hcrf-subset", "hcrf-random", "hcrf-no-transitions"),
    "HCRF Figure 5": ("hcrf", "svm-average", "svm-max", "hmm"),
    "HCRF Figure 6": ("hcrf", "hcrf-3-states", "hcrf-5-states", "hcrf-15-states"),
    "HCRF Table 7": ("hcrf", "hcrf-bag-sigmas", "hcrf-bag-subsets", "hcrf-bag-auto"),
    "HCRF section 5": ("hcrf", "hcrf-window", "hcrf-smoothed"),
    "Guidance": ("hcrf-guided", "hcrf-bag-sigmas", "svm-average", "svm-max", "name"),
    "ISOMER Table 1": ("isomer", *(f"isomer-{part}" for part in ISOMER_PARTS)),
    "Recount": ("default", "frames", "likeness", "isomer", "hcrf-guided", "name"),
}


def labels(folder: Path, split: str) -> list[FileLabel]:
    """A spliced video is a positive of the event that it holds, and a negative of every other."""
    if not (folder / "plan.csv").exists():
        return read_labels((folder / f"{split}.csv").read_text(), split)
    plan = [row for row in csv.DictReader((folder / "plan.csv").read_text().splitlines()) if split in row["video"]]
    held = {(row["event"], row["video"]) for row in plan if row["event"]}
    events, videos = sorted({event for event, _ in held}), sorted({row["video"] for row in plan})
    rows = [(e, v, "positive" if (e, v) in held else "negative") for e in events for v in videos]
    return read_labels(write_csv(("event", "video", "label"), rows).lstrip("\ufeff"), split)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    methods = list(dict.fromkeys(method for table in TABLES.values() for method in table))
    comparison = evaluate(methods, train=labels(folder, "train"), test=labels(folder, "test"))
    print("| Table | Method | Mean AP | p against the table's first |\n|---|---|---|---|")
    for title, (first, *others) in TABLES.items():
        print(f"| {title} | {first} | {figure(comparison.mean(first))} | |")
        for method in others:
            print(f"| | {method} | {figure(comparison.mean(method))} | {figure(comparison.p_value(method, first))} |")


if __name__ == "__main__":
    main()
