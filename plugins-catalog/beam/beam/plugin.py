"""The capabilities, and the tables that they leave."""

import csv
import json
from collections.abc import Mapping
from typing import Any

from scientific_agent import Artifact, Call, Result, ScientificPlugin

from .lattice import Lattice, read_lattice
from .matching import match
from .optics import element_name, optics_line, ring_metrics, twiss
from .tracking import track

_TWISS_COLUMNS = {
    "s": "s",
    "beta_x": "betx",
    "beta_y": "bety",
    "alpha_x": "alfx",
    "alpha_y": "alfy",
    "mu_x": "mux",
    "mu_y": "muy",
    "dispersion": "dx",
    "dispersion_slope": "dpx",
}


class Beam(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        work = {
            "physics.beam.twiss": _twiss,
            "physics.beam.track": _track,
            "physics.beam.match": _match,
        }
        return work[call.capability](call, read_lattice(call))


def _twiss(call: Call, lattice: Lattice) -> Result:
    table = twiss(optics_line(lattice))
    columns = {"element": [element_name(row) for row in table.name]}
    columns |= {name: table[key].tolist() for name, key in _TWISS_COLUMNS.items()}
    metrics = ring_metrics(lattice, table)
    # The period is stable there, but the least error in one magnet of the ring is not.
    resonant = [
        name
        for name in ("tune_x", "tune_y")
        if abs(2 * metrics[name] - round(2 * metrics[name])) < 1e-6
    ]
    return Result(
        outputs={"periods": lattice.repeat, "on_resonance": resonant},
        metrics=metrics,
        artifacts=[_write(call, "twiss.csv", columns)],
    )


def _track(call: Call, lattice: Lattice) -> Result:
    tracked = track(call, lattice)
    first, last = tracked.turns[0], tracked.turns[-1]
    turns = {name: [row.get(name) for row in tracked.turns] for name in first}
    metrics = {"survival": last["alive"] / first["alive"]}
    metrics |= {name: last[name] for name in last if name.startswith("emittance")}
    return Result(
        outputs={"particles": first["alive"], "lost": first["alive"] - last["alive"]},
        metrics=metrics,
        artifacts=[
            _write(call, "particles.csv", tracked.particles),
            _write(call, "turns.csv", turns),
        ],
    )


def _match(call: Call, lattice: Lattice) -> Result:
    strengths = match(lattice, call.inputs["targets"], call.inputs.get("vary"))
    matched = lattice.with_strengths(strengths)
    optics = _twiss(call, matched)
    text = json.dumps(matched.as_inputs(), indent=2)
    (call.workspace / "lattice.json").write_text(text, encoding="utf-8")
    families = matched.families()
    found = {name: {families[name].strength_key: k} for name, k in strengths.items()}
    return Result(
        outputs={**optics.outputs, "strengths": found},
        metrics=optics.metrics,
        artifacts=[*optics.artifacts, Artifact("lattice.json", type="lattice")],
    )


def _write(call: Call, name: str, columns: Mapping[str, Any]) -> Artifact:
    with (call.workspace / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values()))
    return Artifact(name, type="table")
