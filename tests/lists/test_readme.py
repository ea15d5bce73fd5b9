import re
import subprocess
import sys
from pathlib import Path

from tests.instances import environment

README = Path(__file__).parents[2] / "README.md"


def test_the_readme_takes_a_file_to_a_published_list(instance, tmp_path):
    _, offline, online = re.findall(r"```sh\n(.*?)```", README.read_text(), re.DOTALL)
    script = (offline + online).replace(
        "source .venv/bin/activate", f'PATH="{Path(sys.executable).parent}:$PATH"'
    )
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        env=environment(data=instance.data),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "3 players, 2 games, 1 handicap game" in done.stdout
    assert len(re.findall(r"1  Aerts Noor +23\d\d  3d", done.stdout)) == 2
