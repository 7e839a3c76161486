"""A published solver adapter as a plugin. This file is the same in every one."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin

HERE = Path(__file__).parent
FILES = json.loads((HERE / "plugin.json").read_bytes())["tool"]["files"]


class Tool(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        for name, path in call.artifacts.items():
            shutil.move(path, name)
        own = call.workspace / ".adapter"
        root, given, made = own / "solver", own / "input.json", own / "output.json"
        unpack(root)
        given.write_text(json.dumps(call.inputs), "utf-8")
        run(
            HERE / FILES["source"],
            *("--solver-root", root),
            *("--solver-executable", root / FILES["solver_executable"]),
            *("--input", given, "--output", made),
        )
        try:
            outputs = dict(json.loads(made.read_bytes()))
        except (OSError, TypeError, ValueError) as error:
            raise PluginError(f"The adapter wrote no JSON object: {error}.") from None
        return Result(outputs=outputs, artifacts=[Artifact(made, type="json")])


def unpack(root: Path) -> None:
    """A fresh copy for each call, since solvers write beside themselves."""
    with zipfile.ZipFile(HERE / FILES["solver"]) as bundle:
        for entry in bundle.infolist():
            entry.filename = entry.filename.replace("\\", "/")
            # A ZIP from Windows says of no file that it is a program.
            Path(bundle.extract(entry, root)).chmod(0o755)


def run(*arguments: object) -> None:
    """Runs a script on this worker's own Python, with nothing more than it has."""
    bare = ["-S"] if sys.flags.no_site else []
    command = [sys.executable, "-B", *bare, *map(str, arguments)]
    done = subprocess.run(command, check=False, stderr=subprocess.PIPE)
    sys.stderr.write(said := done.stderr.decode(errors="replace"))
    if done.returncode:
        last = said.strip().rpartition("\n")[2]
        raise PluginError(f"The adapter exited with code {done.returncode}. {last}")
