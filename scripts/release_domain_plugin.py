"""Packs a plugin's folder into a versioned ZIP and its checksum.

Usage: python scripts/release_domain_plugin.py DIR [options of `scientific-agent plugin pack`]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def command() -> list[str]:
    if binary := os.environ.get("SCIENTIFIC_AGENT") or shutil.which("scientific-agent"):
        return [binary]
    manifest = Path(__file__).resolve().parent.parent / "Cargo.toml"
    return ["cargo", "run", "--quiet", "--manifest-path", str(manifest), "--"]


def main() -> int:
    program = command()
    try:
        return subprocess.call([*program, "plugin", "pack", *sys.argv[1:]])
    except OSError as error:
        print(
            f"Cannot run {program[0]}: {error.strerror}. "
            "Name the scientific-agent program in SCIENTIFIC_AGENT.",
            file=sys.stderr,
        )
        return 1


if __name__ == "__main__":
    sys.exit(main())
