"""The real command line in folders of its own, and a cache for the real servers."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class App:
    def __init__(self, folder):
        self.folder = folder
        self.env = dict(os.environ)
        binary = self.env.get(
            "SCIENTIFIC_AGENT", ROOT / "target/debug/scientific-agent"
        )
        self.command = [Path(binary).resolve()]
        for name in ("data", "cache", "config"):
            self.command += [f"--{name}-dir", folder / name]

    def json(self, *args):
        done = subprocess.run(
            [*self.command, *args, "--json"],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            timeout=1800,
            check=False,
        )
        assert done.stdout, done.stderr
        answer = json.loads(done.stdout)
        assert "error" not in answer, answer
        return answer

    def study_a_line(self, **keys):
        """The summary and the events of a study of y = 2x + 1."""
        noise = random.Random(1)
        rows = [f"{x / 8},{x / 4 + 1 + noise.gauss(0, 0.1):.4f}" for x in range(80)]
        (self.folder / "line.csv").write_text("\n".join(["x,y", *rows]))
        study = {
            "goal": "Find how y depends on x.",
            "inputs": {"line": "line.csv"},
            "target": "y",
            **keys,
        }
        (self.folder / "study.yaml").write_text(json.dumps(study))
        run = self.json("run", "study.yaml")
        self.json("verify", run["run_id"])
        return run, self.json("status", run["run_id"], "--events")["events"]


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)


@pytest.fixture(scope="session")
def cache():
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = home / "scientific-agent-tests"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
