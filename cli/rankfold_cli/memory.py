"""For the commands that hold a whole history."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def until_exit() -> Iterator[list[object]]:
    """What goes into this list is never searched for cycles or freed. For a million games, both are slow."""
    kept: list[object] = []
    kept.append(kept)  # a frozen cycle outlasts the interpreter
    gc.disable()
    try:
        yield kept
    finally:
        gc.freeze()
        gc.enable()
