import math

import pytest
from conftest import EXAMPLES

PLUGIN = EXAMPLES / "oscillator"


def test_the_motion_is_that_of_the_closed_form(app):
    run = app.run(PLUGIN / "study.yaml").succeeded()

    damping, omega = 0.1, math.sqrt(2**2 - 0.1**2)
    times = run.column("trajectory.csv", "t")
    exact = [
        math.exp(-damping * t)
        * (math.cos(omega * t) + damping / omega * math.sin(omega * t))
        for t in times
    ]
    assert times[-1] == pytest.approx(10)
    assert run.column("trajectory.csv", "x") == pytest.approx(exact, abs=1e-7)
    overshoot = math.exp(-math.pi * damping / omega)
    assert run.metrics["overshoot"] == pytest.approx(overshoot, rel=1e-4)


def test_its_own_reasoner_doubles_the_damping_until_the_criterion_is_met(app):
    run = app.run(PLUGIN / "tune.yaml").succeeded()

    assert [job["metrics"]["overshoot"] <= 0.05 for job in run.jobs] == [False] * 4 + [
        True
    ]
