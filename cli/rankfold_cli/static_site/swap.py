"""Replacing a folder so that a web server sees all of the old one or all of the new."""

import ctypes
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rankfold.problems import Refused

MARK = ".rankfold-site"
_AT_FDCWD, _EXCHANGE = -100, 2  # RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS are both 2


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `folder` if the block ends well."""
    target = folder.resolve()
    draft = target.parent / f".{target.name}.{secrets.token_hex(4)}"
    try:
        if target.exists() and not (target / MARK).exists() and (target.is_file() or any(target.iterdir())):
            raise Refused(
                f"{folder} holds something other than a copy of the site; name a new or empty folder"
            )
        draft.mkdir(parents=True)
        (draft / MARK).write_text("`rankfold site` replaces this whole folder each time.\n")
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            _exchange(draft, target)
        else:
            draft.rename(target)
    except OSError as error:
        raise Refused(f"cannot write {folder}, or a draft beside it: {error.strerror or error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _exchange(draft: Path, target: Path) -> None:
    system, one, other = ctypes.CDLL(None), os.fsencode(draft), os.fsencode(target)
    if hasattr(system, "renameat2") and system.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE) == 0:
        return
    if hasattr(system, "renamex_np") and system.renamex_np(one, other, _EXCHANGE) == 0:
        return
    # Some file systems, such as NFS, cannot exchange. There the folder is missing between two renames.
    aside = target.rename(f"{draft}.old")
    try:
        draft.rename(target)
    except OSError:
        aside.rename(target)
        raise
    aside.rename(draft)
