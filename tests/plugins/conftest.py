"""Runs the real command line, in folders of its own."""

import csv
import io
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "plugins"


@dataclass
class Run:
    app: "App"
    summary: dict

    @property
    def metrics(self):
        return self.summary["metrics"]

    @property
    def jobs(self):
        """Those that succeeded, in the order of their ends."""
        status = self.app.json("status", self.summary["run_id"], "--events")
        return [it for it in status["events"] if it["type"] == "job_succeeded"]

    @property
    def failure(self):
        assert self.summary["state"] == "FAILED", self.summary
        return "{message} {hint}".format(**self.summary["problem"])

    def succeeded(self):
        assert self.summary["state"] == "SUCCEEDED", json.dumps(self.summary)
        return self

    def text(self, artifact):
        done = self.app.call("artifacts", self.summary["run_id"], artifact)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def table(self, artifact):
        return list(csv.DictReader(io.StringIO(self.text(artifact))))

    def column(self, artifact, name):
        return [float(row[name]) for row in self.table(artifact)]


class App:
    def __init__(self, folder):
        self.folder = folder
        self.env = dict(os.environ)
        binary = self.env.get(
            "SCIENTIFIC_AGENT", ROOT / "target/debug/scientific-agent"
        )
        self.binary = self.env["SCIENTIFIC_AGENT"] = str(Path(binary).resolve())
        self.command = [self.binary]
        for name in ("data", "cache", "config"):
            self.command += [f"--{name}-dir", str(folder / name)]

    def call(self, *args, cwd=None):
        return subprocess.run(
            [*self.command, *map(str, args)],
            cwd=cwd or self.folder,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=1800,
            check=False,
        )

    def json(self, *args, cwd=None):
        done = self.call(*args, "--json", cwd=cwd)
        assert done.stdout, done.stderr
        answer = json.loads(done.stdout)
        assert "error" not in answer, answer
        return answer

    def run(self, study_file, cwd=None):
        return Run(self, self.json("run", study_file, cwd=cwd))

    def study(self, cwd=None, **keys):
        file = self.folder / "study.yaml"
        file.write_text(json.dumps(keys, default=str))
        return self.run(file, cwd)

    def plan(self, plugin, *steps, **keys):
        """Each step is a capability and its inputs."""
        steps = [{"capability": name, "inputs": inputs} for name, inputs in steps]
        reasoner = {"provider": "plan", "steps": steps}
        return self.study(plugins=[plugin], reasoner=reasoner, **keys)


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)
