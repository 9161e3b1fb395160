"""How often "nothing matches" is right, on a library whose videos have captions.

    RECOUNT_DATA=library python -m benchmarks.cutoff CAPTIONS.csv

The file has the columns query and video. absent_queries.txt is model-written: it names things that are rare in
everyday footage, so look at the false matches that are listed, since some may be true ones.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

import benchmarks.django_library  # noqa: F401
from medsite.actions.search import Request, search

ABSENT = Path(__file__).with_name("absent_queries.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("captions", type=Path)
    parser.add_argument("--absent", type=Path, default=ABSENT, help="one query a line")
    options = parser.parse_args()

    absent = options.absent.read_text().splitlines()
    false_matches = [(query, hit) for query in absent for hit in search(Request(query, text_only=True, limit=1)).hits]
    ranks, kept, answered = [], [], []
    for row in csv.DictReader(options.captions.read_text().splitlines()):
        page = search(Request(row["query"], text_only=True, everything=True, limit=10))
        own = [rank for rank, hit in enumerate(page.hits, 1) if hit.video.name == row["video"]]
        ranks.append(min(own, default=np.inf))
        kept.append(bool(own) and not page.hits[own[0] - 1].weak)
        answered.append(page.count > 0)

    print("| Queries | Count | Outcome | Share |\n|---|---|---|---|")
    print(f"| For absent things | {len(absent)} | No result | {1 - len(false_matches) / len(absent):.1%} |")
    print(f"| Captions | {len(ranks)} | Some result | {np.mean(answered):.1%} |")
    for name, worst in (("first", 1), ("in the first ten", 10)):
        found = np.array(kept)[np.array(ranks) <= worst]
        print(f"| Captions whose video is {name} | {len(found)} | It is above the cutoff | {found.mean():.1%} |")
    print("\nFalse matches:", *(f"{query}: {hit.video}" for query, hit in false_matches), sep="\n  ")


if __name__ == "__main__":
    main()
