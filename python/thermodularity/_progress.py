"""The progress bar."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ._options import Show

DELAY_SECONDS = 1.0
REDRAW_SECONDS = 0.2
CELLS = 30


class Bar:
    """One line on standard error, for work that takes longer than a moment."""

    def __init__(self) -> None:
        self.due = time.monotonic() + DELAY_SECONDS
        self.width = 0

    def __call__(self, stage: str, fraction: float) -> None:
        if time.monotonic() >= self.due:
            self.due = time.monotonic() + REDRAW_SECONDS
            cells = ("#" * round(CELLS * fraction)).ljust(CELLS, ".")
            self.draw(f"{stage} [{cells}] {fraction:4.0%}")

    def draw(self, line: str) -> None:
        print(f"\r{line.ljust(self.width)}", end="" if line else "\r", file=sys.stderr, flush=True)
        self.width = len(line)


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    stream = sys.stderr
    return stream is not None and ("ipykernel" in type(stream).__module__ or stream.isatty())


@contextmanager
def shown(progress: bool | Show | None) -> Iterator[Show | None]:
    """The callback that the keyword `progress` asks for."""
    if callable(progress):
        yield progress
    elif progress not in (None, True, False):
        raise TypeError(f"`progress` must be True, False or a function, not {progress!r}")
    elif progress or (progress is None and is_watched()):
        bar = Bar()
        try:
            yield bar
        finally:
            if bar.width:
                bar.draw("")
    else:
        yield None
