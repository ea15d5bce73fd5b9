"""The embedded NATS server."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rankfold.settings import SERVICES
from rankfold_cli.embedded.ports import HOST, listens
from rankfold_cli.embedded.process import Process
from rankfold_cli.embedded.programs import find_nats

CONFIG = Path(__file__).with_name("nats.conf")
USERS = (*SERVICES, "scraper", "listener")


def password_variables(passwords: Mapping[str, str]) -> dict[str, str]:
    """The environment in which nats.conf finds each user's password."""
    return {f"NATS_{user.upper()}_PASSWORD": passwords[user] for user in USERS}


class Nats(Process):
    def __init__(
        self, folder: Path, port: int, passwords: Mapping[str, str], log: Path, holds: Sequence[int] = ()
    ) -> None:
        """`holds` are open files that the server keeps open for as long as it lives."""
        self.port = port
        super().__init__(
            "nats",
            [find_nats(), "--config", CONFIG, "--addr", HOST, "--port", str(port), "--store_dir", folder],
            {**os.environ, **password_variables(passwords)},
            log,
            pass_fds=holds,
        )

    def is_ready(self) -> bool:
        return listens(self.port)
