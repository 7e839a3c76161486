"""ml.tabular on real scikit-learn: trained, published, applied, and run outside the app."""

import csv
import json
import math
import os
import random
import subprocess
import zipfile

import pytest
from conftest import EXAMPLES, App, Run


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return App(tmp_path_factory.mktemp("tabular"))


def ask(app, request, file, *flags):
    return Run(app, app.json("ask", request, "--attach", file, *flags))


def save(app, name, rows):
    with (app.folder / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return name


def seeds(count, seed):
    """Made-up measurements with categories, gaps, names and remarks."""
    draw = random.Random(seed)
    for number in range(count):
        kind, length = draw.choice(["oat", "rye", "+wheat"]), draw.uniform(4, 9)
        mass = {"oat": 10, "rye": 30, "+wheat": 50}[kind] + 5 * length
        yield {
            "Label": f"S{seed}-{number}",
            "Kind": kind,
            "Length (mm)": "NA" if draw.random() < 0.05 else round(length, 3),
            "Plot": draw.choice(["north", "south", ""]),
            "Remark": "cracked" if draw.random() < 0.1 else "",
            "Mass (mg)": round(mass + draw.gauss(0, 1), 2),
        }


def test_a_predictor_uses_text_and_gaps_and_flags_what_it_has_not_seen(app):
    table = save(app, "seeds.csv", list(seeds(300, 1)))
    request = "Build a reusable predictor of Mass (mg)"
    preview = app.json("ask", request, "--attach", table, "--dry-run")
    features = [it["name"] for it in preview["contract"]["table"]["features"]]
    assert features == ["Kind", "Length", "Plot"]
    run = ask(app, request, table, "--allow-publishing").succeeded()
    assert run.metrics["r2"] > 0.95 and run.metrics["sealed_rows"] == 60

    new = [
        {"Plot": "north", "Length (mm)": 6, "Kind": "+wheat"},
        {"Plot": "", "Length (mm)": "", "Kind": "oat"},
        {"Plot": "north", "Length (mm)": 6, "Kind": "rice"},
    ]
    used = ask(app, "Predict the mass", save(app, "new.csv", new)).succeeded()
    rows = used.table("predictions.csv")
    assert float(rows[0]["Mass_predicted (mg)"]) == pytest.approx(80, abs=1.5)
    # With no length, all that is known is the range of an oat's mass.
    assert 30 < float(rows[1]["Mass_predicted (mg)"]) < 55
    assert [it["in_domain"] for it in rows] == ["true", "true", "false"]


def test_a_classifier_is_judged_on_balanced_accuracy(app):
    table = save(app, "seeds.csv", list(seeds(300, 2)))
    request = "Train a reusable classifier of Kind"
    run = ask(app, request, table, "--allow-publishing").succeeded()
    assert run.metrics["balanced_accuracy"] > 0.85
    assert "| Class | Rows | Predicted rightly |" in run.text("report.md")
    new = save(app, "new.csv", [{"Length (mm)": 6, "Plot": "north", "Mass (mg)": 80}])
    used = ask(app, "Classify the kind", new).succeeded()
    assert used.table("predictions.csv")[0]["Kind_predicted"] == "'+wheat"


@pytest.mark.parametrize("others", [["wt", "ko", "mut"], ["1A", "03", "04"]])
def test_categories_that_look_like_numbers_stay_what_they_are(app, others):
    means = dict(zip(["01", "02", *others], [5, 25, 15, 40, 30]))
    draw = random.Random(4)
    rows = [
        {"strain": it, "day": day, "growth": means[it] + draw.gauss(0, 0.1)}
        for day in range(20)
        for it in means
    ]
    request = "Build a reusable predictor of growth"
    run = ask(app, request, save(app, "t.csv", rows), "--allow-publishing").succeeded()
    tool = run.summary["result"]["publication"]["plugin"]
    new = save(app, "new.csv", [{"strain": it, "day": 3} for it in list(means)[:3]])
    predicted = ask(app, "Predict growth", new, "--tool", tool).column(
        "predictions.csv", "growth_predicted"
    )
    assert predicted == pytest.approx([5, 25, 15], abs=0.5)


def test_few_rows_are_cross_validated_so_that_noise_is_not_accepted(app):
    request = "Build a reusable predictor of Mass (mg)"
    rows = list(seeds(24, 3))
    run = ask(app, request, save(app, "few.csv", rows), "--allow-publishing")
    assert run.succeeded().summary["result"]["publication"]["plugin"]
    assert run.metrics["sealed_rows"] == 24 and run.metrics["r2"] > 0.9
    assert not run.summary["provisional"]

    draw = random.Random(0)
    noise = [it | {"Mass (mg)": draw.gauss(50, 9)} for it in rows]
    run = ask(app, request, save(app, "noise.csv", noise), "--allow-publishing")
    assert run.summary["reason"] == "not_accepted" and run.metrics["r2"] < 0.2


def test_a_class_that_no_sealed_row_has_makes_the_verdict_provisional(app):
    rows = [
        {"n": it, "x": it % 10 + it / 1000, "state": ["low", "high"][it % 10 > 4]}
        for it in range(100)
    ]
    rows[0]["state"] = rows[1]["state"] = "odd"
    run = ask(
        app, "Classify the rows by state", save(app, "t.csv", rows), "--order-by", "n"
    )
    assert run.succeeded().summary["provisional"]
    assert "lack 1 of the classes" in run.text("report.md")


@pytest.mark.parametrize("model", ["linear", "boosted", "gaussian_process"])
@pytest.mark.parametrize("target", ["y", "two", "three"])
def test_each_kind_of_model_learns_numbers_and_classes(app, model, target):
    draw, rows = random.Random(3), []
    for _ in range(200):
        a, b = draw.uniform(0, 3), draw.uniform(0, 1e-6)
        y = a + 0.3 * math.sin(3 * a) + 1e6 * b
        rows.append({"a": a, "b": b, "y": y, "two": int(y > 2), "three": int(y / 1.5)})
    train = {"models": [model], "classify": target != "y"}
    freeze = {"model": "model.json", "source": "inference.py"}
    steps = [
        {"capability": "ml.tabular.train", "inputs": train},
        {
            "capability": "runtime.predictor.freeze",
            "inputs": {"requirements": ["numpy"]},
            "artifacts": freeze,
        },
    ]
    metric = "r2" if target == "y" else "balanced_accuracy"
    app.study(
        inputs={"t": save(app, "t.csv", rows)},
        target=target,
        features=["a", "b"],
        predictor=True,
        acceptance=[{"metric": metric, "at_least": 0.85}],
        reasoner={"provider": "plan", "steps": steps},
    ).succeeded()


def test_a_three_body_surrogate_is_published_used_and_runs_outside_the_app(app):
    solver = EXAMPLES / "three_body_solver"
    step = ("physics.three_body.dataset", {"rows": 130})
    rows = app.plan(solver, step).succeeded().table("dataset.csv")
    known, new = save(app, "orbits.csv", rows[:120]), rows[120:]
    request = "Build a reusable surrogate of x1_end"
    run = ask(app, request, known, "--allow-publishing").succeeded()
    assert run.metrics["r2"] > 0.99

    truth = [float(row.pop("x1_end")) for row in new]
    used = ask(app, "Predict x1_end", save(app, "new.csv", new)).succeeded()
    predicted = used.column("predictions.csv", "x1_end_predicted")
    assert predicted == pytest.approx(truth, abs=0.05)

    folder = app.folder / "export"
    with zipfile.ZipFile(app.json("export", run.summary["run_id"])["path"]) as export:
        export.extractall(folder)
    packages = json.loads(run.text("predictor.json"))["requirements"]
    python = [os.environ["SCIENTIFIC_AGENT_UV"], "run", "--no-project", "--isolated"]
    python += [f"--with={it}" for it in packages]
    example = folder / "tool" / "example"
    printed = subprocess.check_output([*python, example / "run.py"], text=True)
    again = ask(app, "Predict x1_end", example / "input.csv").succeeded()
    inside = again.column("predictions.csv", "x1_end_predicted")
    assert list(map(float, printed.split()[1:])) == inside
