"""Times every command, page, API call and public Python class, on libraries of several sizes and on either store.

    python -m benchmarks.interfaces LIBRARY… [--server URL] [--events N] [--minutes N]

Each LIBRARY is a RECOUNT_DATA folder on the embedded store with no events, such as `benchmarks.large_library` makes.
It is left as it is. Figures are milliseconds: the median of up to five calls, or one call of what changes something.
"""

import argparse
from pathlib import Path

from benchmarks.interfaces import time_library
from benchmarks.timing import print_table

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("libraries", nargs="+", type=Path, metavar="LIBRARY")
parser.add_argument("--server", help="adds each library on this search server, where indices are left behind")
parser.add_argument("--events", type=int, help="adds the first library with so many trained events")
parser.add_argument("--minutes", type=int, help="adds the first library with a recording of this length")
options = parser.parse_args()

first = options.libraries[0]
columns = {library.name: time_library(library) for library in options.libraries}
if options.server:
    columns |= {f"{library.name}, server": time_library(library, options.server) for library in options.libraries}
if options.events:
    columns[f"{first.name}, {options.events} events"] = time_library(first, events=options.events)
if options.minutes:
    columns[f"{first.name}, {options.minutes} min"] = time_library(first, minutes=options.minutes)
for interface in columns[first.name]:
    print_table(f"{interface}, ms", {name: figures[interface] for name, figures in columns.items()})
