import re
import secrets
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_officers_guide_runs_from_top_to_bottom(instance, monkeypatch):
    monkeypatch.chdir(ROOT / "examples/officer")
    community = f"federation-{secrets.token_hex(4)}"
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/officer.md").read_text(), re.DOTALL)
    said = {}
    for line in "".join(blocks).replace("federation", community).splitlines():
        if "ENTRY" in line:
            line = line.replace("ENTRY", said["log"].splitlines()[1].split()[0])
        program, *args = shlex.split(line)
        assert program == "rankfold"
        said[args[0]] = instance.run(*args).stdout

    assert "Held: Spring Open" in said["review"]
    assert "Likely one person" in said["review"]
    assert re.search(r"Not seeded\n.*\n.*Sokolov Igor", said["seed"])
    assert "Dupré" not in said["log"]
    listed = instance.json("show", f"{community}/official")["players"]
    assert {row["name"]: row["games"] for row in listed} == {
        "Maes Cleo": 4,
        "Aerts Bram": 4,
        "Dupré Élise": 4,
        "Claes Dirk": 4,
        "Ilunga Joy": 1,
        "Claes Dora": 0,
    }
