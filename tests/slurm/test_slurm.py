"""Studies on a real one-node Slurm cluster. `with-slurm` starts it."""

import json
import random
import shutil
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from conftest import EXAMPLES, Run

KEY = "sk-test-0d6b1f42c9"


def until(found):
    deadline = time.monotonic() + 120
    while not (value := found()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def queue(run, states="all"):
    """The array's id and the state of each of a run's tasks."""
    flags = ["--noheader", "--array", f"--states={states}", "--format=%j %F %T"]
    lines = subprocess.check_output(["squeue", *flags], text=True).splitlines()
    return [line.split()[1:] for line in lines if run in line]


@pytest.fixture
def cluster(app):
    return {
        "kind": "slurm",
        "partition": "test",
        "cpus": 1,
        "time": 5,
        "work_dir": str(app.folder / "shared"),
    }


@pytest.fixture
def start(app):
    """Starts a study in the background, and gives its process and its run's id."""
    processes = []

    def begin(**keys):
        before = len(app.json("list"))
        (app.folder / "study.yaml").write_text(json.dumps(keys, default=str))
        command = [*app.command, "run", "study.yaml", "--json"]
        env = app.env | {"LAB_MODEL_API_KEY": KEY}
        processes.append(
            subprocess.Popen(command, cwd=app.folder, env=env, stdout=subprocess.PIPE)
        )
        until(lambda: len(app.json("list")) > before)
        return processes[-1], app.json("list")[0]["run_id"]

    yield begin
    for process in processes:
        process.kill()
        process.communicate()


def plan(*steps):
    return {"provider": "plan", "steps": steps}


def execute(code, **inputs):
    return {
        "capability": "execution.local.run",
        "inputs": {"command": ["python", "-c", code], **inputs},
    }


def test_a_sweep_survives_a_killed_runtime_and_equals_the_local_one(
    app, cluster, start
):
    app.json("plugin", "install", "physics.three_body")
    app.json("plugin", "enable", "physics.three_body")
    sweep = {"perturbation": [it / 500 for it in range(50)]}
    reasoner = plan({"capability": "physics.three_body.solve", "sweep": sweep})
    local = app.study(reasoner=reasoner).succeeded()

    process, run = start(reasoner=reasoner, compute=cluster)
    until(lambda: app.json("status", run)["jobs"]["succeeded"] >= 4)
    process.kill()
    process.wait()
    cut = app.json("status", run)
    assert cut["state"] == "INTERRUPTED" and cut["jobs"]["succeeded"] < 40
    until(lambda: len(queue(run, "COMPLETED")) >= cut["jobs"]["succeeded"] + 4)
    assert queue(run, "PENDING")

    remote = Run(app, app.json("resume", run)).succeeded()
    assert remote.summary["jobs"] == {
        "running": 0,
        "succeeded": 50,
        "failed": 0,
        "interrupted": 0,
    }
    tasks = queue(run)
    assert len(tasks) == 50 and len({array for array, _ in tasks}) == 1
    assert remote.text("sweep.csv") == local.text("sweep.csv")
    assert len(remote.table("sweep.csv")) == 50
    listings = (app.json("artifacts", it.summary["run_id"]) for it in (local, remote))
    here, there = (
        sorted(a["sha256"] for a in it if a["type"] == "table") for it in listings
    )
    assert here == there and len(here) == 51
    app.json("verify", run)
    assert not (app.folder / "shared" / run).exists()


def test_code_is_confined_on_the_node_and_sent_no_key_or_sealed_row(
    app, cluster, start
):
    draw = random.Random(1)
    rows = [f"{x},{2 * x}" for x in (draw.random() for _ in range(80))]
    (original := app.folder / "t.csv").write_text("\n".join(["x,y", *rows]))
    code = f"""import os, time
try: open({str(original)!r})
except PermissionError: print("denied", dict(os.environ), len(open("rows.csv").readlines()))
open("formula.json", "w").write('{{"formula": "2*x"}}')
time.sleep(3)"""
    step = execute(code, outputs=["formula.json"]) | {"artifacts": {"rows.csv": "t"}}
    acceptance = [{"metric": "r2", "at_least": 0.99}]
    process, run = start(
        inputs={"t": "t.csv"},
        target="y",
        acceptance=acceptance,
        reasoner=plan(step),
        compute=cluster,
    )
    until(
        lambda: list(
            (app.folder / "shared" / run).glob("*/0/workspace/work/formula.json")
        )
    )
    files = [it for it in (app.folder / "shared" / run).rglob("*") if it.is_file()]
    sent = "".join(it.read_text(errors="replace") for it in files)
    environments = subprocess.check_output(["ps", "axeww"], text=True).splitlines()
    on_node = [it for it in environments if f"SLURM_JOB_NAME=sa-{run}" in it]
    assert on_node and KEY not in "".join(on_node) + sent
    assert sum(row in sent for row in rows) == 64

    done = Run(app, json.loads(process.stdout.read())).succeeded()
    assert done.jobs[0]["outputs"]["stdout"].startswith("denied")
    assert done.jobs[0]["outputs"]["stdout"].endswith(" 65")
    events = app.json("status", run, "--events")["events"]
    assert [it["handle"]["kind"] for it in events if "handle" in it] == [
        "slurm",
        "local",
    ]


def test_nodes_get_their_packages_without_an_index(app, cluster):
    wheels, plugin = app.folder / "wheels", app.folder / "plugin"
    for folder in (wheels, plugin, app.folder / "config"):
        folder.mkdir()
    with zipfile.ZipFile(wheels / "answer-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("answer.py", "VALUE = 42")
        wheel.writestr(
            "answer-1.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: answer\nVersion: 1.0\n",
        )
        wheel.writestr(
            "answer-1.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
        wheel.writestr("answer-1.0.dist-info/RECORD", "")
    # Only this machine's settings say where the wheel is.
    (app.folder / "config" / "uv.toml").write_text(
        f"no-index = true\nfind-links = ['{wheels}']\n"
    )
    manifest = {
        "id": "lab.ask",
        "name": "Ask",
        "version": "1.0.0",
        "description": "Asks.",
        "category": "domain",
    }
    manifest |= {
        "entrypoint": "ask:Ask",
        "dependencies": ["answer"],
        "capabilities": [{"name": "lab.ask", "description": "Asks."}],
    }
    (plugin / "plugin.json").write_text(json.dumps(manifest))
    (plugin / "ask.py").write_text("""import answer
from scientific_agent import Result, ScientificPlugin

class Ask(ScientificPlugin):
    def execute(self, call):
        return Result(outputs={"from": answer.__file__})
""")
    app.json("plugin", "install", app.json("plugin", "pack", plugin)["path"])
    app.json("plugin", "enable", "lab.ask")
    program = execute("import answer; print(answer.VALUE)", requirements=["answer"])
    run = app.study(reasoner=plan({"capability": "lab.ask"}, program), compute=cluster)
    asked, ran = (it["outputs"] for it in run.succeeded().jobs)
    assert asked["from"].startswith(cluster["work_dir"]) and ran["stdout"] == "42"


def test_a_pause_leaves_jobs_on_the_cluster_and_cancel_cancels_them(
    app, cluster, start
):
    step = execute("import time; time.sleep(200)") | {
        "sweep": {"timeout_seconds": [300, 301, 302]}
    }
    for paused_first in (False, True):
        process, run = start(reasoner=plan(step), compute=cluster)
        until(lambda run=run: len(queue(run, "RUNNING")) == 2)
        if paused_first:
            assert app.json("pause", run)["jobs"]["running"] == 3
            process.wait()
            assert len(queue(run, "RUNNING,PENDING")) == 3
        assert app.json("cancel", run)["state"] == "CANCELLED"
        until(lambda run=run: not queue(run, "RUNNING,PENDING,COMPLETING"))


def test_a_changed_input_or_output_fails_its_job(app, cluster, start):
    (app.folder / "note.txt").write_text("as attached")
    step = execute(
        "import time; time.sleep(2); open('out.txt', 'w').write('as made')",
        outputs=["out.txt"],
    )
    step |= {
        "artifacts": {"note.txt": "note"},
        "sweep": {"timeout_seconds": [60, 61, 62]},
    }
    process, run = start(
        inputs={"note": "note.txt"}, reasoner=plan(step), compute=cluster
    )
    shared = app.folder / "shared" / run
    until(lambda: len(list(shared.glob("*/*/workspace/work/note.txt"))) == 2)
    process.kill()
    next(shared.glob("inputs/*")).write_text("as changed.")
    until(lambda: len(list(shared.glob("*/results/[0-9]"))) == 3)
    next(shared.glob("*/0/outputs/*")).write_text("as faked")
    failures = [
        it["failure"] for it in Run(app, app.json("resume", run)).table("sweep.csv")
    ]
    assert [it.split(" ")[0] for it in failures] == ["`out.txt`", "", "`note`"]
    assert "does not match its digest" in failures[0]


def test_a_crash_before_the_submission_submits_once(app, cluster, start, monkeypatch):
    slow = app.folder / "slow" / "sbatch"
    slow.parent.mkdir()
    slow.write_text(f"#!/bin/sh\ntouch {slow}.called\nsleep 100\n")
    slow.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setitem(app.env, "PATH", f"{slow.parent}:{app.env['PATH']}")
        process, run = start(plugins=[EXAMPLES / "oscillator"], compute=cluster)
    until(slow.with_suffix(".called").exists)
    process.kill()
    process.wait()
    assert not queue(run)
    done = Run(app, app.json("resume", run)).succeeded()
    assert len(queue(run)) == done.summary["budget"]["steps"]["used"] > 0


def test_a_rejection_and_a_timeout_are_failed_jobs_with_slurm_s_reason(app, cluster):
    reasoner = plan(execute("import time; time.sleep(280)"))
    rejected = app.study(reasoner=reasoner, compute=cluster | {"partition": "nowhere"})
    assert "Slurm rejected the job" in rejected.failure
    assert "invalid partition specified: nowhere" in rejected.failure
    late = app.study(reasoner=reasoner, compute=cluster | {"time": 1})
    assert "TIMEOUT (TimeLimit)" in late.failure and late.summary["jobs"]["failed"] == 1


def test_results_that_a_purge_removed_are_made_again_and_no_others(app, cluster, start):
    def remember_jobs_for(seconds):
        settings.write_text(f"{usual}MinJobAge={seconds}\n")
        subprocess.check_call(["scontrol", "reconfigure"])

    settings = Path(app.env["SLURM_CONF"])
    usual = settings.read_text()
    step = execute("import time; time.sleep(3)")
    step |= {"sweep": {"timeout_seconds": [60, 61, 62, 63]}}
    process, run = start(reasoner=plan(step), compute=cluster)
    until(lambda: app.json("status", run)["jobs"]["succeeded"] >= 2)
    process.kill()
    process.wait()
    left = app.json("status", run)["jobs"]["running"]
    remember_jobs_for(2)
    try:
        until(lambda: not queue(run))
    finally:
        remember_jobs_for(300)
    shutil.rmtree(cluster["work_dir"])

    done = Run(app, app.json("resume", run)).succeeded()
    assert len(done.table("sweep.csv")) == 4
    assert len(queue(run)) == left > 0
