"""The capabilities: one orbit, or a table of many."""

import csv
import random
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin

from .orbit import TOLERANCE, Solver
from .system import PRESETS, System

MASSES = ["m1", "m2", "m3"]
COORDINATES = [
    f"{kind}{axis}{body}" for kind in ("", "v") for body in "123" for axis in "xyz"
]
DEFAULT_RANGES = {"vx3": [-1.1, -0.8], "vy3": [-1.0, -0.7], "duration": [0.5, 1.5]}


class ThreeBody(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        work = {
            "physics.three_body.solve": solve,
            "physics.three_body.dataset": dataset,
        }
        return work[call.capability](call)


def solve(call: Call) -> Result:
    system = _system(call.inputs)
    nudged = system.velocities[0][0] + call.inputs.get("perturbation", 0)
    system = _with_values(system, {"vx1": nudged})
    solver = _solver(call.inputs, system)
    solution = solver.solve(
        system, int(call.inputs.get("samples", 201)), _watcher(call)
    )
    orbit = solution.orbit

    energy_drift, angular_momentum_drift = system.drifts(orbit.end)
    metrics = {
        "energy_drift": energy_drift,
        "angular_momentum_drift": angular_momentum_drift,
        "position_error": solution.position_error,
        "closest_approach": orbit.closest_approach,
        "end_time": orbit.time,
    }
    if solution.reliable and not orbit.collision:
        metrics["return_distance"] = system.distance(system.triangle(), orbit.end)
    outputs = {
        "outcome": "collision" if orbit.collision else "completed",
        "collision": orbit.collision,
        "reliable": solution.reliable,
        "energy": system.energy(system.triangle()),
        "steps": orbit.steps,
        "end": dict(zip(COORDINATES, system.coordinates(orbit.end, orbit.time))),
    }
    rows = ([t, *system.coordinates(triangle, t)] for t, triangle in orbit.samples)
    table = _write(call, "trajectory.csv", ["t", *COORDINATES], rows)
    return Result(outputs=outputs, metrics=metrics, artifacts=[table])


def dataset(call: Call) -> Result:
    base = _system(call.inputs)
    ranges = _ranges(call.inputs)
    observed = call.inputs.get("observe", ["x1_end"])
    count = int(call.inputs.get("rows", 200))
    seed = int(call.inputs.get("seed", call.seed))
    generator, watch = random.Random(seed), _watcher(call)

    rows: list[list[float | None]] = []
    drifts, errors, collisions = [], [], 0
    for _ in range(count):
        values = {name: generator.uniform(*span) for name, span in ranges.items()}
        system = _with_values(base, values)
        solver = _solver(call.inputs, system)
        solution = solver.solve(system, 2, lambda x: watch((len(rows) + x) / count))
        orbit = solution.orbit
        # A row that cannot be trusted keeps its place, so the gaps in the sample show.
        found: dict[str, float] = {}
        if orbit.collision:
            collisions += 1
        elif solution.reliable:
            end = zip(COORDINATES, system.coordinates(orbit.end, orbit.time))
            found = {f"{name}_end": value for name, value in end}
            found |= zip(["r23_end", "r13_end", "r12_end"], orbit.end.lengths())
            found["closest_approach"] = orbit.closest_approach
            found["return_distance"] = system.distance(system.triangle(), orbit.end)
            drifts.append(system.drifts(orbit.end)[0])
            errors.append(solution.position_error)
        rows.append([*values.values(), *map(found.get, observed)])

    unreliable = count - collisions - len(drifts)
    if not drifts:
        raise PluginError(
            f"No orbit gave a usable row: {collisions} ended in a collision, and "
            f"{unreliable} were too chaotic to trust.",
            "Shorten `duration`, or vary the start over other ranges.",
        )
    return Result(
        outputs={"seed": seed, "features": list(ranges), "targets": observed},
        metrics={
            "usable_rows": len(drifts),
            "collisions": collisions,
            "unreliable_rows": unreliable,
            "max_energy_drift": max(drifts),
            "max_position_error": max(errors),
        },
        artifacts=[_write(call, "dataset.csv", [*ranges, *observed], rows)],
    )


def _system(inputs: Mapping[str, Any]) -> System:
    if "bodies" not in inputs:
        preset = PRESETS[inputs.get("preset", "figure_eight")]
        return replace(
            preset,
            duration=inputs.get("duration", preset.duration),
            gravity=inputs.get("gravity", 1.0),
        )
    if "preset" in inputs:
        raise PluginError("Both `preset` and `bodies` are given.", "Keep one of them.")
    if "duration" not in inputs and "duration" not in inputs.get("vary", {}):
        raise PluginError(
            "`bodies` needs a `duration`.", "Say how long to follow them."
        )
    bodies = inputs["bodies"]
    return System(
        masses=[body["mass"] for body in bodies],
        positions=[[*body["position"], 0][:3] for body in bodies],
        velocities=[[*body.get("velocity", [0, 0]), 0][:3] for body in bodies],
        duration=inputs.get("duration", 0),
        gravity=inputs.get("gravity", 1.0),
    )


def _with_values(system: System, values: Mapping[str, float]) -> System:
    flat = [x for vector in (*system.positions, *system.velocities) for x in vector]
    flat = [values.get(name, x) for name, x in zip(COORDINATES, flat)]
    vectors = [flat[i : i + 3] for i in range(0, len(flat), 3)]
    return replace(
        system,
        masses=[values.get(name, m) for name, m in zip(MASSES, system.masses)],
        positions=vectors[:3],
        velocities=vectors[3:],
        duration=values.get("duration", system.duration),
    )


def _ranges(inputs: Mapping[str, Any]) -> dict[str, Sequence[float]]:
    """In a fixed order, so that the order of a study file's keys changes no sample."""
    if "vary" not in inputs and inputs.keys() & {"preset", "bodies", "duration"}:
        raise PluginError(
            "It is not clear what to vary about this start.",
            "Give ranges in `vary`, such as {vx1: [0.4, 0.5], duration: [1, 2]}.",
        )
    given = inputs.get("vary", DEFAULT_RANGES)
    for name, (low, high) in given.items():
        if low >= high:
            raise PluginError(
                f"The range of `{name}` is empty: {low} to {high}.",
                "Give the lower end first.",
            )
    names = [*MASSES, *COORDINATES, "duration"]
    return {name: given[name] for name in names if name in given}


def _solver(inputs: Mapping[str, Any], system: System) -> Solver:
    solver = Solver(
        inputs.get("tolerance", TOLERANCE), inputs.get("collision_distance")
    )
    for pair, length in zip(
        ["2 and 3", "1 and 3", "1 and 2"], system.triangle().lengths()
    ):
        if length <= (solver.collision_distance or 0):
            raise PluginError(
                f"Bodies {pair} start in collision, {length:g} apart.",
                "Move them apart, by more than any `collision_distance`.",
            )
    return solver


def _watcher(call: Call) -> Callable[[float], None]:
    """Reports each percent, and stops just before the job's process would be ended."""
    deadline = time.monotonic() + 0.95 * call.seconds_left
    shown = 0.0

    def watch(done: float) -> None:
        nonlocal shown
        if time.monotonic() > deadline:
            raise PluginError(
                f"Time ran out with {done:.0%} of the integration done.",
                "Raise `budget.seconds`, or ask for less. A tight pair takes many steps.",
            )
        if done >= shown + 0.01:
            shown = done
            call.progress(done, "Integrating")

    return watch


def _write(
    call: Call, name: str, header: list[str], rows: Iterable[Sequence[float | None]]
) -> Artifact:
    with (call.workspace / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
    return Artifact(name, type="table")
