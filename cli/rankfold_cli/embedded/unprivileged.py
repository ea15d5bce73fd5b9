"""PostgreSQL refuses to run as root, and the user that it runs as instead may be shut out of root's folders.

No folder's mode is changed for it. It reaches its data through an open file that it inherits, and gets a
copy of programs that it cannot reach.
"""

import hashlib
import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from rankfold.problems import Refused
from rankfold_cli.embedded.programs import wheel_postgres

_COPIES = Path("/var/cache/rankfold")


def account_for(data: Path) -> dict[str, Any]:
    """The `subprocess` options that drop root's rights; empty for anybody else."""
    if os.geteuid() != 0:
        return {}
    if data.exists() and (owner := data.stat()).st_uid != 0:
        return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}
    raise Refused("PostgreSQL will not run as root, and there is no user postgres or nobody: add one of them")


def hand_over(folder: Path, account: dict[str, Any]) -> None:
    """Data that root has copied or unpacked belongs to root."""
    if account and folder.stat().st_uid != account["user"]:
        for path in (*folder.rglob("*"), folder):
            os.chown(path, account["user"], account["group"], follow_symlinks=False)


def reaches(path: Path, account: dict[str, Any]) -> bool:
    return not account or subprocess.run(["test", "-x", path], cwd="/", **account).returncode == 0


def way_to(folder: Path, opened: int, account: dict[str, Any]) -> Path:
    """A path to `folder` for a child that runs as `account` and inherits the folder, `opened`."""
    if reaches(folder, account):
        return folder
    if Path("/proc/self/fd").is_dir():
        return Path(f"/proc/self/fd/{opened}")
    raise Refused(
        f"PostgreSQL will not run as root, and no other user can reach {folder}: "
        "run as an ordinary user, or set RANKFOLD_DATA to a folder that others may enter"
    )


def within_reach(programs: Path, account: dict[str, Any]) -> Path | None:
    """The folder of programs or a copy of it. Only the wheel's are known to work from another place."""
    if reaches(programs / "postgres", account):
        return programs
    if programs not in wheel_postgres():
        return None
    package = programs.parents[1]
    copy = _COPIES / f"postgres-{hashlib.sha256((programs / 'postgres').read_bytes()).hexdigest()[:16]}"
    if not copy.exists():
        _copy([programs.parent, *package.parent.glob(f"{package.name}.libs")], package.parent, copy)
    return copy / programs.relative_to(package.parent)


def _copy(folders: list[Path], base: Path, copy: Path) -> None:
    _COPIES.mkdir(parents=True, exist_ok=True)
    _COPIES.chmod(0o755)
    with tempfile.TemporaryDirectory(dir=_COPIES) as scratch:
        draft = Path(scratch, "draft")
        for folder in folders:
            shutil.copytree(
                folder, draft / folder.relative_to(base), ignore=shutil.ignore_patterns("include")
            )
        for path in (draft, *draft.rglob("*")):
            path.chmod(0o755)
        with suppress(OSError):  # another instance was quicker
            draft.rename(copy)
