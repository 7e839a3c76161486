"""Xsuite, in the environment that the app makes at the plugin's first use."""

import cmath
import math

import pytest
from conftest import App

pytestmark = pytest.mark.slow

TWISS, TRACK, MATCH = (f"physics.beam.{it}" for it in ("twiss", "track", "match"))
RING = {"cells": 16, "cell_length": 10, "focal_length": 4}
PHASE = 2 * math.asin(10 / (4 * 4))
"""Across one thin-lens cell of the ring."""


@pytest.fixture(scope="module")
def beam(tmp_path_factory):
    """Runs steps. All tests share one environment."""
    app = App(tmp_path_factory.mktemp("beam"))
    return lambda *steps: app.plan("physics.beam", *steps)


def test_the_optics_are_those_of_the_textbook(beam):
    square = RING | {"focal_length": 10 / math.sqrt(8), "bend_share": 0}
    # A weak-focusing ring of radius 2 and field index 0.3.
    weak = {"type": "bend", "length": 4 * math.pi, "angle": math.tau, "k1": -0.3 / 4}
    run = beam(
        (TWISS, {"fodo": square}),
        (TWISS, {"elements": [weak]}),
        (TWISS, {"fodo": RING}),
        (TWISS, {"fodo": RING | {"bend_share": 0}}),
    ).succeeded()
    resonant, weak, bent, straight = (job["metrics"] for job in run.jobs)

    tune = 16 * PHASE / math.tau
    assert [straight["tune_x"], straight["tune_y"]] == pytest.approx(
        [tune, tune], abs=1e-12
    )
    assert straight["chromaticity_x"] == pytest.approx(
        -16 * math.tan(PHASE / 2) / math.pi
    )
    beta = 10 * (1 + math.sin(PHASE / 2)) / math.sin(PHASE)
    assert max(run.column("twiss.csv", "beta_x")) == pytest.approx(beta)
    assert bent["tune_y"] == pytest.approx(tune, abs=1e-8)
    assert bent["tune_x"] > tune
    assert resonant["tune_x"] == pytest.approx(4)
    assert run.jobs[0]["outputs"]["on_resonance"] == ["tune_x", "tune_y"]
    assert [weak["tune_x"], weak["tune_y"]] == pytest.approx([0.7**0.5, 0.3**0.5])
    assert weak["dispersion_max"] == pytest.approx(2 / 0.7)


def test_a_particle_in_the_matched_ring_oscillates_at_the_wanted_tunes(beam):
    targets = {"tune_x": 4.28, "tune_y": 3.31, "chromaticity_x": 1, "chromaticity_y": 1}
    ring = RING | {"quadrupole_length": 0.5, "aperture": 0.02}
    particles = [{"x": 0.03}, {"x": 1e-5, "y": 1e-5}]
    run = beam(
        (MATCH, {"fodo": ring, "targets": targets}),
        (TRACK, {"particles": particles, "turns": 200}),
    ).succeeded()

    matched, tracked = (job["metrics"] for job in run.jobs)
    assert {name: matched[name] for name in targets} == pytest.approx(targets, abs=1e-4)
    assert tracked["survival"] == 0.5
    assert run.column("particles.csv", "turns_survived") == [0, 200]
    for plane, fraction in (("x", 0.28), ("y", 0.31)):
        signal = run.column("turns.csv", f"{plane}_mean")[1:]
        spectrum = [
            abs(
                sum(
                    x * cmath.exp(1j * math.tau * k * n / 200)
                    for n, x in enumerate(signal)
                )
            )
            for k in range(100)
        ]
        assert spectrum.index(max(spectrum)) / 200 == fraction


def test_a_matched_bunch_keeps_its_size_and_emittance(beam):
    bunch = {
        "count": 2000,
        "emittance_x": 1e-7,
        "emittance_y": 2e-7,
        "momentum_spread": 2e-4,
    }
    run = beam((TRACK, {"fodo": RING, "bunch": bunch, "turns": 8})).succeeded()

    expected = {"survival": 1, "emittance_x": 1e-7, "emittance_y": 2e-7}
    assert run.metrics == pytest.approx(expected, rel=0.08)
    for column in ("x_rms", "y_rms"):
        sizes = run.column("turns.csv", column)
        assert max(sizes) / min(sizes) < 1.1


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (
            (TWISS, {"fodo": RING | {"focal_length": 2}}),
            "unstable in the horizontal plane",
        ),
        (
            (MATCH, {"fodo": RING, "targets": {"tune_x": 9}}),
            "match failed: tune_x reached",
        ),
        (
            (TWISS, {"elements": [{"type": "drift"}]}),
            "Element 1 (drift) needs `length`",
        ),
    ],
)
def test_an_impossible_ring_fails_with_its_cause(beam, step, words):
    assert words in beam(step).failure


def test_the_examples_run_with_no_compiler_and_leave_the_home_folder_alone(app):
    app.study(capabilities=[TWISS]).succeeded()
    home = app.folder / "home"
    home.mkdir()
    app.env |= {"HOME": str(home), "CC": "false", "CXX": "false"}

    assert len(app.study(capabilities=[TWISS, TRACK, MATCH]).succeeded().jobs) == 3
    assert list(home.iterdir()) == []
