import shutil
import subprocess
import sys

from tests.instances import environment
from tests.scrapers.doors import EXAMPLES, Scraper


def run(script, scraper, folder, *options):
    env = environment(url=scraper.instance.ingest_url, token=scraper.token)
    command = [sys.executable, EXAMPLES / script, scraper.community, folder, *options]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120, check=True).stdout


def test_the_egd_scraper_sends_only_the_tournaments_that_are_new(instance):
    scraper, answers = Scraper(instance, "http", "official=belgian-go"), EXAMPLES / "answers/egd"
    scraper.enrol()
    assert run("egd_scraper.py", scraper, answers).count("recorded, published") == 3
    assert scraper.listed()["Aerts Bram"]["games"] == 5
    assert run("egd_scraper.py", scraper, answers) == "91000004.json: unchanged, published\n"


def test_the_bga_scraper_stops_at_the_latest_known_game(instance, tmp_path):
    scraper, answers = Scraper(instance, "http", "official=elo"), EXAMPLES / "answers/bga"
    (tmp_path / "990000101").mkdir()
    shutil.copy(answers / "990000101/2.json", tmp_path / "990000101/1.json")
    assert run("bga_scraper.py", scraper, tmp_path) == "990000101-1.json: recorded\n"
    assert run("bga_scraper.py", scraper, answers).splitlines() == [
        "990000101-1.json: recorded",
        "990000102-1.json: recorded",
    ]
    history = instance.json("player", f"{scraper.community}/official", "InventedAnna")["history"]
    assert sum(len(line["games"]) for line in history["lines"]) == 4
