"""A published solver adapter as a plugin. This file is the same in every one."""

import json
import shutil
import zipfile
from pathlib import Path

from generated_script import run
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
            "adapter",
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
            # `extract` leaves permissions out.
            Path(bundle.extract(entry, root)).chmod(0o755)
