"""Timing contestants side by side."""

import ctypes
import re
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Quick calls get more rounds, up to this much time.
SECONDS = 0.5


@dataclass
class Contest:
    """dendrank, given a thread count, against a peer. `check` raises unless the results agree."""

    ours: Callable[[int | None], Any]
    peer: Callable[[], Any] | None
    check: Callable[[Any, Any], None]
    # Whether it takes so long that it is timed once, and not on one thread.
    is_long: bool = False
    # Whether it runs as another process, whose memory is not seen here.
    is_command: bool = False
    # How many times each call does the job.
    repeats: int = 1


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_times(calls: Sequence[Callable[[], object]], least_rounds: int = 3) -> list[float]:
    """The median time of each call, taking turns."""
    rounds: list[list[float]] = []
    start = time.perf_counter()
    while len(rounds) < least_rounds or time.perf_counter() - start < SECONDS:
        rounds.append([seconds(call) for call in calls])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def with_peak_memory(call: Callable[[], Any]) -> tuple[Any, int | None]:
    """A call's result and, on Linux, the most resident bytes that it added."""
    if sys.platform != "linux":
        return call(), None

    def status(field: str) -> int:
        found = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
        return 1024 * int(found[0])

    # Memory that the allocator kept from earlier calls would hide this one's.
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    return call(), status("VmHWM") - before
