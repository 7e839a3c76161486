"""Someone who follows the manual, in a scratch folder that has the project's examples."""

import json
import os
import re
import shutil
import subprocess
import urllib.request
from functools import cached_property
from pathlib import Path

import pytest
from conftest import ROOT

USUAL_ADDRESS = "http://127.0.0.1:8000"


class Reader:
    def __init__(self, app):
        self.app, self.folder, self.server = app, app.folder, None
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        for table in ROOT.glob("examples/studies/*.csv"):
            shutil.copy(table, self.folder)
        app.env["PATH"] = f"{Path(app.binary).parent}{os.pathsep}{app.env['PATH']}"
        for name in ("data", "cache", "config"):
            app.env[f"SCIENTIFIC_AGENT_{name.upper()}_DIR"] = str(self.folder / name)

    def type(self, commands):
        """Gives what they print. `RUN` is the newest run, and port 8000 a server of our own."""
        commands = commands.replace("cargo run --release --", "scientific-agent")
        if USUAL_ADDRESS in commands:
            commands = commands.replace(USUAL_ADDRESS, self.address)
        newest = "$(scientific-agent list --json | jq -r '.[0].run_id')"
        commands = re.sub(r"(?<= )RUN(?=\s)", newest, commands)
        done = subprocess.run(
            [shutil.which("bash"), "-euxo", "pipefail", "-c", commands],
            cwd=self.folder,
            env=self.app.env,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def save(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def edit(self, name, diff):
        lines = diff.splitlines(keepends=True)
        before, after = (
            "".join(line[1:] for line in lines if line[0] != other) for other in "+-"
        )
        text = (self.folder / name).read_text(encoding="utf-8")
        assert before in text
        self.save(name, text.replace(before, after))

    def run(self, study):
        """Runs a study file to its success, and says yes to any question."""
        self.save("study.yaml", study)
        run = self.app.run("study.yaml")
        while run.summary["state"] == "WAITING":
            run.summary = self.app.json("answer", run.summary["run_id"], "Yes")
        return run.succeeded()

    def request(self, path, body=None):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.address}/api/v1{path}", body) as response:
            return json.load(response)

    @cached_property
    def address(self):
        command = [*self.app.command, "serve", "--port", "0"]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        return self.server.stdout.readline().split()[-1]


@pytest.fixture
def reader(app):
    reader = Reader(app)
    yield reader
    if reader.server:
        reader.server.kill()
        reader.server.communicate()
