"""Measure everything at full size and at a tenth, and print a table."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import communities, offline, running
from rankfold_cli.output import print_table, say
from rankfold_cli.samples.history import write_history

PARTS = ("offline", "running", "communities")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[1_000_000, 100_000])
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    arguments = parser.parse_args()
    figures = {}

    def collect(games, measurements):
        for name, value in measurements:
            say(f"{name}: {value}", aside=True)
            figures.setdefault(name, {})[games] = value

    with tempfile.TemporaryDirectory(prefix="rankfold-benchmark-") as scratch:
        for games in arguments.games:
            folder = Path(scratch, str(games))
            folder.mkdir()
            write_history(folder / "history.csv", games)
            for name, part in (("offline", offline), ("running", running)):
                if name in arguments.only:
                    collect(games, part.measure(folder / "history.csv"))
        if "communities" in arguments.only:
            collect(arguments.games[0], communities.measure(Path(scratch)))
    headings = ["", *(f"{games:,} games" for games in arguments.games)]
    print_table(headings, ([name, *map(values.get, arguments.games)] for name, values in figures.items()))


if __name__ == "__main__":
    main()
