import json
import math

import pytest
from conftest import EXAMPLES, ROOT

PLUGIN = EXAMPLES / "three_body_solver"
SOLVE, DATASET = "physics.three_body.solve", "physics.three_body.dataset"

# Two unit masses fall together from a distance of 2. The third is too light to matter.
FALLING = [
    {"mass": 1, "position": [-1, 0]},
    {"mass": 1, "position": [1, 0]},
    {"mass": 1e-20, "position": [0, 50]},
]
FALL_TIME = math.pi / math.sqrt(2)


def test_the_figure_eight_closes_after_one_period(app):
    run = app.run(PLUGIN / "study.yaml").succeeded()

    assert run.metrics["return_distance"] < 1e-7
    assert run.metrics["energy_drift"] < 1e-13
    assert run.metrics["angular_momentum_drift"] < 1e-13
    x = run.column("trajectory.csv", "x3")
    assert len(x) == 201
    assert max(x) == pytest.approx(-min(x)) == pytest.approx(1.081, abs=1e-3)


def test_a_study_that_only_lists_the_folder_runs_the_examples(app):
    run = app.study(
        cwd=ROOT,
        plugins=["examples/plugins/three_body_solver", "executor.local"],
        capabilities=[SOLVE, DATASET, "execution.local.run"],
    )

    assert len(run.succeeded().jobs) == 3


def test_a_tilted_moving_binary_keeps_keplers_period_in_si_units(app):
    gravity, mass, apastron, eccentricity = 6.674e-11, 2e30, 3e11, 0.99
    axis = apastron / (1 + eccentricity)
    period = math.tau * math.sqrt(axis**3 / (2 * gravity * mass))
    speed = math.sqrt(2 * gravity * mass * (1 - eccentricity) / apastron)
    bodies = [
        {"mass": mass, "position": [0, 0, 0]},
        {
            "mass": mass,
            "position": [apastron, 0],
            "velocity": [0, 0.6 * speed, 0.8 * speed],
        },
        {"mass": 1, "position": [1e16, 0]},
    ]
    inputs = {"bodies": bodies, "gravity": gravity, "duration": period}
    run = app.plan(PLUGIN, (SOLVE, inputs)).succeeded()

    assert run.metrics["closest_approach"] == pytest.approx(
        axis * (1 - eccentricity), rel=1e-9
    )
    end = run.jobs[0]["outputs"]["end"]
    assert end["x2"] - end["x1"] == pytest.approx(apastron, rel=1e-9)
    assert end["z1"] == pytest.approx(0.4 * speed * period, rel=1e-9)


def test_a_collision_ends_the_orbit_at_the_free_fall_time(app):
    run = app.plan(PLUGIN, (SOLVE, {"bodies": FALLING, "duration": 5})).succeeded()

    outputs = run.jobs[0]["outputs"]
    assert (outputs["outcome"], outputs["collision"]) == ("collision", [1, 2])
    assert run.metrics["end_time"] == pytest.approx(FALL_TIME, abs=1e-8)
    assert "return_distance" not in run.metrics


def test_chaos_is_reported_although_the_energy_is_kept(app):
    run = app.plan(PLUGIN, (SOLVE, {"preset": "lagrange", "duration": 120})).succeeded()

    assert run.metrics["energy_drift"] < 1e-9
    assert run.jobs[0]["outputs"]["reliable"] is False
    assert "return_distance" not in run.metrics


def test_the_data_set_follows_from_the_seed(app):
    def sample(seed):
        run = app.plan(PLUGIN, (DATASET, {"rows": 20}), seed=seed)
        return run.succeeded().text("dataset.csv")

    first = sample(1)
    assert first.splitlines()[0] == "vx3,vy3,duration,x1_end"
    assert len(set(first.splitlines())) == 21
    assert sample(1) == first
    assert sample(2) != first


def test_rows_that_collide_stay_in_the_data_set_without_results(app):
    inputs = {
        "bodies": FALLING,
        "vary": {"duration": [1, 3]},
        "observe": ["r12_end"],
        "rows": 12,
    }
    run = app.plan(PLUGIN, (DATASET, inputs)).succeeded()

    rows = run.table("dataset.csv")
    late = [float(row["duration"]) > FALL_TIME for row in rows]
    assert [row["r12_end"] == "" for row in rows] == late
    assert 0 < run.metrics["collisions"] == sum(late) < 12


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ((SOLVE, {"bodies": FALLING}), "needs a `duration`"),
        (
            (SOLVE, {"bodies": [FALLING[0], *FALLING[:2]], "duration": 1}),
            "1 and 2 start in",
        ),
        ((DATASET, {"vary": {"x1": [2, 1]}}), "range of `x1` is empty"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(app, step, words):
    assert words in app.plan(PLUGIN, step).failure


def test_an_unknown_coordinate_is_refused_before_the_run(app):
    steps = [{"capability": DATASET, "inputs": {"vary": {"x4": [1, 2]}}}]
    study = {"plugins": [str(PLUGIN)], "reasoner": {"provider": "plan", "steps": steps}}
    (app.folder / "slip.yaml").write_text(json.dumps(study))
    done = app.call("run", "slip.yaml")
    assert done.returncode == 2 and "Step 1" in done.stderr and "x4" in done.stderr
