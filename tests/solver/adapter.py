"""What a model would write for solver.c, under file-solver-adapter-v1."""

import argparse
import json
import subprocess
from pathlib import Path

parser = argparse.ArgumentParser()
for flag in ("--solver-root", "--solver-executable", "--input", "--output"):
    parser.add_argument(flag, type=Path, required=True)
args = parser.parse_args()
square = json.loads(args.input.read_text())["square"]
command = [args.solver_executable.resolve(), str(square)]
printed = subprocess.check_output(command, cwd=args.solver_root, timeout=10)
args.output.write_text(json.dumps({"root": float(printed)}))
