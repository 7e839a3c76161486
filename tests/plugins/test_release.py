import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import EXAMPLES, ROOT


def release(app, folder):
    script = ROOT / "scripts" / "release_domain_plugin.py"
    return subprocess.run(
        [sys.executable, script, folder, "--json"],
        cwd=folder.parent,
        env=app.env,
        capture_output=True,
        check=False,
    )


def test_the_same_sources_give_the_same_archive(app):
    archives = []
    for number in (1, 2):
        copy = app.folder / str(number) / "solver"
        shutil.copytree(EXAMPLES / "three_body_solver", copy)
        for path in copy.rglob("*"):
            os.utime(path, (number * 10**9, number * 10**9))
        done = release(app, copy)
        assert done.returncode == 0, done
        archives.append(copy.parent / json.loads(done.stdout)["path"])

    first, second = archives
    assert first != second
    assert first.name == "physics.three_body-1.0.0.zip"
    assert first.read_bytes() == second.read_bytes()
    digest = hashlib.sha256(first.read_bytes()).hexdigest()
    assert Path(f"{first}.sha256").read_text().split() == [digest, first.name]


def test_a_folder_that_is_no_plugin_fails_the_script(app):
    (app.folder / "empty").mkdir()
    done = release(app, app.folder / "empty")

    assert done.returncode != 0
    assert "plugin.yaml" in str(json.loads(done.stdout)["error"])
