"""`reproduce`, on real plugins."""

import json

import pytest
from conftest import EXAMPLES

STUDIES = [it for it in sorted(EXAMPLES.glob("*/*.yaml")) if it.name != "plugin.yaml"]


@pytest.mark.parametrize("study", STUDIES, ids=lambda it: f"{it.parent.name}/{it.name}")
def test_an_example_plugin_s_study_is_identical(app, study):
    run = app.run(study).succeeded()
    again = app.json("reproduce", run.summary["run_id"])
    assert (again["reproduction"]["likeness"], again["metrics"]) == (
        "identical",
        run.metrics,
    )


def test_a_plugin_that_is_random_on_purpose_is_different(app):
    folder = app.folder / "dice"
    folder.mkdir()
    capability = {
        "name": "lab.dice.throw",
        "description": "Throws.",
        "metric_outputs": ["thrown", "sides"],
    }
    manifest = {
        "id": "lab.dice",
        "name": "Dice",
        "version": "1.0.0",
        "description": "Random.",
    }
    manifest |= {
        "category": "domain",
        "entrypoint": "dice:Dice",
        "capabilities": [capability],
    }
    (folder / "plugin.json").write_text(json.dumps(manifest))
    (folder / "dice.py").write_text("""import random
from scientific_agent import Result, ScientificPlugin

class Dice(ScientificPlugin):
    def execute(self, call):
        return Result(metrics={"thrown": random.SystemRandom().random(), "sides": 6})
""")
    app.json("plugin", "install", app.json("plugin", "pack", folder)["path"])
    app.json("plugin", "enable", "lab.dice")
    run = app.study(capabilities=["lab.dice.throw"]).succeeded().summary["run_id"]
    done = app.call("reproduce", run, "--json")
    items = json.loads(done.stdout)["reproduction"]["items"]
    found = {it["name"]: it["likeness"] for it in items if it["kind"] == "metric"}
    assert (done.returncode, found) == (
        1,
        {"sides": "identical", "thrown": "different"},
    )

    app.json("plugin", "uninstall", "lab.dice")
    assert "lab.dice 1.0.0, which is not available" in app.call("reproduce", run).stderr
