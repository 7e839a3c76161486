"""Tries adapter.py on the README's example, and writes the validation record."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

example = {"square": 9}
Path("in.json").write_text(json.dumps(example))
flags = "--solver-root solver --solver-executable solver/bin/heron --input in.json --output out.json"
subprocess.run([sys.executable, "adapter.py", *flags.split()], check=True, timeout=20)
bundle, source = (Path(it).read_bytes() for it in ("solver.zip", "adapter.py"))
record = {
    "interface": "file-solver-adapter-v1",
    "passed": json.loads(Path("out.json").read_text()) == {"root": 3},
    "solver_bundle_sha256": hashlib.sha256(bundle).hexdigest(),
    "adapter_source_sha256": hashlib.sha256(source).hexdigest(),
    "solver_executable": "bin/heron",
    "description": "Finds a square root.",
    "example": example,
    "input_schema": {"required": ["square"]},
}
changes = json.loads(sys.argv[1]) if sys.argv[1:] else {}
Path("validation.json").write_text(json.dumps(record | changes))
