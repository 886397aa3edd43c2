"""Showing how far a long call has come."""

import sys
import time
from collections.abc import Callable

Progress = bool | Callable[[str, float], object] | None

# A call that ends sooner shows nothing, unless asked to.
_PATIENCE = 1.0
_WIDTH = 30


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class Display:
    """The native code calls `show` some twenty times a second, and `close` at the end."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._start = time.monotonic()
        self._line = ""

    def show(self, stage: str, share: float) -> None:
        if callable(self._progress):
            self._progress(stage, share)
            return
        is_long = time.monotonic() - self._start > _PATIENCE
        if self._progress or (self._progress is None and is_long and _is_watched()):
            self._write(f"{stage} [{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}")

    def close(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if line != self._line:
            print(
                f"\r{line:<{len(self._line)}}",
                end="" if line else "\r",
                file=sys.stderr,
                flush=True,
            )
            self._line = line
