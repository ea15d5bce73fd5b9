"""Keeps processes running: what dies is started again, ever more slowly if it keeps dying."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rankfold.problems import Unavailable
from rankfold_cli.embedded.process import Process, stop

FIRST_DELAY = 0.1
LONGEST_DELAY = 5.0
SETTLED_AFTER = 10.0  # seconds of life after which earlier deaths are forgiven
EXAMINED_EVERY = 1.0
LARGEST_LOG = 20 * 2**20


@dataclass
class Ward:
    process: Process
    started: float
    examined: float = 0.0
    deaths: int = 0
    due: float | None = None  # when it is to be started again


class Supervisor:
    def __init__(self, processes: Sequence[Process], report: Callable[[str], None]) -> None:
        self.wards = [Ward(process, time.monotonic()) for process in processes]
        self._report = report

    def tend(self, now: float) -> bool:
        """One round. True if something was started."""
        started = False
        for ward in self.wards:
            if ward.process.pid:
                self._examine(ward, now)
            elif ward.due is None:
                self._mourn(ward, now)
            elif now >= ward.due:
                started |= self._revive(ward, now)
        return started

    def _examine(self, ward: Ward, now: float) -> None:
        if now - ward.examined >= EXAMINED_EVERY:
            ward.examined = now
            _rotate_log(ward.process)
            if ailment := ward.process.ailment():
                self._report(f"{ward.process.name} {ailment}, and needs a new start")
                stop(ward.process, patience=2)

    def _mourn(self, ward: Ward, now: float) -> None:
        ward.deaths = 1 if now - ward.started > SETTLED_AFTER else ward.deaths + 1
        delay = min(LONGEST_DELAY, FIRST_DELAY * 2 ** min(ward.deaths - 1, 10))
        ward.due = now + delay
        process, status = ward.process, ward.process.exit_status or 0
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        self._report(f"{process.name} {how}; starting it again in {delay:g} s (see {process.log})")

    def _revive(self, ward: Ward, now: float) -> bool:
        ward.started, ward.due = now, None
        try:
            ward.process.start()
        except (OSError, Unavailable) as error:
            self._report(f"{ward.process.name} could not be started: {error}")
            return False
        return True


def _rotate_log(process: Process) -> None:
    """By copying, because the process keeps the file open. A full disk must not stop the supervisor."""
    try:
        if process.log.stat().st_size > LARGEST_LOG:
            try:
                shutil.copyfile(process.log, process.log.with_suffix(".log.1"))
            finally:
                process.log.write_bytes(b"")
    except OSError:
        pass
