"""Runs a generated plugin's own script. This file is the same in every one."""

import subprocess
import sys

from scientific_agent import PluginError


def run(what: str, *arguments: object) -> None:
    """On this worker's own Python, with nothing more than it has."""
    bare = ["-S"] if sys.flags.no_site else []
    command = [sys.executable, "-B", *bare, *map(str, arguments)]
    done = subprocess.run(command, check=False, stderr=subprocess.PIPE)
    sys.stderr.write(said := done.stderr.decode(errors="replace"))
    if done.returncode:
        last = said.strip().rpartition("\n")[2]
        raise PluginError(f"The {what} exited with code {done.returncode}. {last}")
