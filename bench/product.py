"""Timing whole processes, ours among them. `SCIENTIFIC_AGENT` names a release binary."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any


def timed(*command: object) -> tuple[float, Any]:
    """The seconds that the command took, and the JSON that it printed."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    seconds = time.perf_counter() - start
    # An unaccepted study exits with 3, and is still a result.
    if done.returncode not in (0, 3):
        raise SystemExit((done.stdout + done.stderr).decode())
    return seconds, json.loads(done.stdout)


def measured(arguments: list[str]) -> tuple[float, float]:
    """The seconds that a command took, and its peak memory in MiB. Needs GNU time."""
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", *arguments], capture_output=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def command(folder: Path, *arguments: object) -> list[str]:
    """`scientific-agent` with its three directories in `folder`."""
    kinds = ("data", "cache", "config")
    directories = [f"--{kind}-dir={folder / kind}" for kind in kinds]
    program = os.environ.get("SCIENTIFIC_AGENT", "scientific-agent")
    return [program, *directories, *map(str, arguments)]


def product(folder: Path, *arguments: object) -> tuple[float, Any]:
    return timed(*command(folder, *arguments, "--json"))


def run_study(folder: Path, study: dict[str, Any]) -> tuple[float, Any]:
    (folder / "study.yaml").write_text(json.dumps(study))
    seconds, run = product(folder, "run", folder / "study.yaml")
    assert run["state"] == "SUCCEEDED", run
    return seconds, run
