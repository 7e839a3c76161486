"""What each peer's step does: a small result, and 1 KiB that no store can deduplicate."""

import hashlib
import os
import time

os.environ.update(DO_NOT_TRACK="true", LANGSMITH_TRACING="false")


def result(i: int) -> dict[str, float]:
    return {"step": i, "loss": i / 4}


def output(i: int) -> bytes:
    return hashlib.shake_128(str(i).encode()).digest(1024)


def process_age() -> float:
    """Seconds since this process started, to 10 ms. Linux only."""
    with open("/proc/self/stat") as file:
        ticks = int(file.read().rsplit(")", 1)[1].split()[19])
    now: float = time.clock_gettime(time.CLOCK_BOOTTIME)
    return now - ticks / os.sysconf("SC_CLK_TCK")
