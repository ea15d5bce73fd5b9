"""Send saved pages of Board Game Arena histories: FOLDER/PLAYER_ID/1.json, 2.json ..., the newest first.

    RANKFOLD_URL=http://127.0.0.1:8001 RANKFOLD_TOKEN=rf_... python bga_scraper.py COMMUNITY FOLDER

A real scraper fetches where this one reads a file. It keeps no state: Rankfold knows what is in.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from rankfold.client import Client
from rankfold.problems import Refused, Unavailable


def new_pages(history: Path, known_until: int) -> Iterator[Path]:
    """Down to the page that reaches the latest known game."""
    for page in sorted(history.glob("*.json"), key=lambda path: int(path.stem)):
        answer = json.loads(page.read_bytes())
        if int(answer["status"]) != 1:
            raise Unavailable(f"{page}: Board Game Arena failed: {answer.get('error')}")
        ends = [int(table["end"]) for table in answer["data"]["tables"]]
        if ends and max(ends) > known_until:
            yield page
        if not ends or min(ends) <= known_until:
            return


def scrape(client: Client, community: str, folder: Path) -> None:
    latest = client.known(community)["latest_games"]
    for history in sorted(path for path in folder.iterdir() if path.is_dir()):
        known_until = latest[history.name]["time"] if history.name in latest else 0
        # The oldest goes first, so that a run that is cut short leaves no gap below the latest known game.
        for page in reversed(list(new_pages(history, known_until))):
            name = f"{history.name}-{page.name}"
            receipt = client.submit(community, page.read_bytes(), filename=name, player=history.name)
            print(f"{name}: {receipt.status}")
    client.wait(community)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("community")
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    with Client(os.environ["RANKFOLD_URL"], os.environ["RANKFOLD_TOKEN"]) as rankfold:
        try:
            scrape(rankfold, given.community, given.folder)
        except (Refused, Unavailable) as error:
            sys.exit(str(error))
