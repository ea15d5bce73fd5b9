"""Send saved answers of the European Go Database: result tables (CODE.txt) and players (*.json).

    RANKFOLD_URL=http://127.0.0.1:8001 RANKFOLD_TOKEN=rf_... python egd_scraper.py COMMUNITY FOLDER [--all]

A real scraper fetches where this one reads a file. It keeps no state: Rankfold knows what is in.
"""

import argparse
import os
import sys
from pathlib import Path

from rankfold.client import Client
from rankfold.problems import Refused, Unavailable


def scrape(client: Client, community: str, folder: Path, *, everything: bool) -> bool:
    """Whether all was accepted. One refused answer does not keep the others out."""
    known = set() if everything else set(client.known(community)["tournaments"])
    tables = [path for path in sorted(folder.glob("*.txt")) if path.stem.upper() not in known]
    accepted = True
    for path in [*sorted(folder.glob("*.json")), *tables]:
        try:
            receipt = client.submit(community, path.read_bytes(), filename=path.name, wait=True)
        except Refused as refusal:
            print(refusal, *(problem.message for problem in refusal.problems), sep="\n  ", file=sys.stderr)
            accepted = False
        else:
            print(f"{path.name}: {receipt.status}, {receipt.state}")
    return accepted


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("community")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true", help="known tournaments too, in case EGD changed one")
    given = parser.parse_args()
    with Client(os.environ["RANKFOLD_URL"], os.environ["RANKFOLD_TOKEN"]) as rankfold:
        try:
            sys.exit(0 if scrape(rankfold, given.community, given.folder, everything=given.all) else 1)
        except (Refused, Unavailable) as error:
            sys.exit(str(error))
