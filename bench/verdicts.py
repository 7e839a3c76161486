"""`verdicts.py TABLE TARGET`: how often a real table, and pure noise, are accepted.

Each figure is over 200 seeds, through the whole `ask` command.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from product import product

SEEDS = 200


def noise(rows: int, seed: int) -> str:
    draw = random.Random(f"{rows} {seed}").gauss
    return "x,y\n" + "".join(f"{draw(0, 1)},{draw(0, 1)}\n" for _ in range(rows))


def report(title: str, target: str, table: Callable[[int], str]) -> None:
    accepted, times = 0, []
    for seed in range(SEEDS):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "table.csv")
            path.write_text(table(seed))
            flags = ["--attach", path, "--target", target, "--seed", seed]
            seconds, run = product(path.parent, "ask", "Find a formula", *flags)
        accepted += run["state"] == "SUCCEEDED"
        times.append(seconds)
    print(f"{title}: {accepted} of {SEEDS} accepted, median {median(times):.3f} s")


if __name__ == "__main__":
    real = Path(sys.argv[1])
    report(real.name, sys.argv[2], lambda _: real.read_text())
    for count in (6, 30):
        report(f"noise, {count} rows", "y", partial(noise, count))
