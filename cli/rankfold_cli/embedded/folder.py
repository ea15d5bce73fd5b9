"""The data folder of an instance: its lock, its secrets, and the file that says how to reach it."""

import fcntl
import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rankfold.problems import Refused

_LEAVING_SECONDS = 10  # the children of a killed supervisor are gone by then


class Locked(Refused):
    """Another instance runs on this folder."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.instance_file = self.path / "instance.json"
        self.logs = self.path / "logs"

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Yields the open lock file. Children inherit it, so the lock lasts until the last of them ends."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            self._take(lock)
            os.ftruncate(lock, 0)
            os.pwrite(lock, str(os.getpid()).encode(), 0)
            self.instance_file.unlink(missing_ok=True)
            yield lock
        finally:
            os.close(lock)

    def _take(self, lock: int) -> None:
        deadline = time.monotonic() + _LEAVING_SECONDS
        while True:
            try:
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                holder = int(os.pread(lock, 20, 0) or 0)
            if holder and _is_running(holder):
                raise Locked(
                    f"the data folder {self.path} is locked: Rankfold already runs on it, as process "
                    f"{holder}. Stop that, or set RANKFOLD_DATA to another folder"
                )
            if time.monotonic() > deadline:
                raise Refused(
                    f"the data folder {self.path} is locked by what is left of an earlier run. "
                    f"Stop the processes listed in {self.instance_file}"
                )
            time.sleep(0.1)

    def secrets(self, names: Iterable[str]) -> dict[str, str]:
        """Each is made on first use and kept."""
        kept = self.read("secrets.json")
        # NATS takes a password that begins with a digit for a number.
        made = {name: f"rf{secrets.token_hex(24)}" for name in names if name not in kept}
        if made:
            self.write("secrets.json", kept | made)
        return kept | made

    def read(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / name).read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise Refused(f"{self.path / name} is damaged: put back a copy, or remove it") from None

    def write(self, name: str, content: dict[str, Any]) -> None:
        """Whole or not at all, and for the owner's eyes only."""
        draft = self.path / f"{name}.draft"
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            json.dump(content, file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
