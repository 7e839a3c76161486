"""Follows particles around the ring, turn by turn."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scientific_agent import Call, PluginError

from .lattice import Lattice
from .optics import optics_line, tracking_line, twiss

Column = NDArray[np.float64]

_AXES = ("x", "px", "y", "py", "delta")
_MOST_ROWS = 4096


@dataclass(frozen=True)
class Tracked:
    turns: list[dict[str, float]]
    """The survivors' moments, from turn 0 until the end or the last loss."""
    particles: dict[str, Any]
    """By column: each one's start, end and fate."""


def track(call: Call, lattice: Lattice) -> Tracked:
    deadline = time.monotonic() + 0.95 * call.seconds_left
    turns = int(call.inputs.get("turns", 256))
    start = _start(call, lattice)
    line = tracking_line(lattice)
    particles = line.build_particles(**start)

    rows = [_moments(0, particles)]
    stride = math.ceil(turns / _MOST_ROWS)
    for done in range(0, turns, stride):
        if time.monotonic() > deadline:
            raise PluginError(
                f"Time ran out after {done} of {turns} turns.",
                "Raise `budget.seconds`, or track fewer particles or turns.",
            )
        call.progress(done / turns, "Tracking")
        count = min(stride, turns - done)
        line.track(particles, num_turns=count)
        rows.append(_moments(done + count, particles))
        if not rows[-1]["alive"]:
            break

    # Xsuite moves lost particles to the end of its arrays.
    order = np.argsort(particles.particle_id)
    fates = {f"{axis}_end": getattr(particles, axis)[order] for axis in _AXES[:4]}
    fates["turns_survived"] = particles.at_turn[order]
    fates["lost"] = (particles.state[order] <= 0).astype(int)
    return Tracked(rows, start | fates)


def _start(call: Call, lattice: Lattice) -> dict[str, Column]:
    if "particles" in call.inputs:
        if "bunch" in call.inputs:
            raise PluginError(
                "Both `particles` and `bunch` are given.", "Keep one of them."
            )
        given = call.inputs["particles"]
        return {
            axis: np.array([it.get(axis, 0) for it in given], float) for axis in _AXES
        }

    bunch = call.inputs.get("bunch", {})
    optics = twiss(optics_line(lattice))
    size = (len(_AXES), int(bunch.get("count", 200)))
    draws = dict(zip(_AXES, np.random.default_rng(call.seed).standard_normal(size)))
    delta = bunch.get("momentum_spread", 0.0) * draws["delta"]
    start = {}
    for plane in "xy":
        emittance = bunch.get(f"emittance_{plane}", 1e-6)
        beta, alpha = optics[f"bet{plane}"][0], optics[f"alf{plane}"][0]
        place, slope = draws[plane], draws[f"p{plane}"] - alpha * draws[plane]
        start[plane] = (
            math.sqrt(emittance * beta) * place + optics[f"d{plane}"][0] * delta
        )
        start[f"p{plane}"] = (
            math.sqrt(emittance / beta) * slope + optics[f"dp{plane}"][0] * delta
        )
    return start | {"delta": delta}


def _moments(turn: int, particles: Any) -> dict[str, float]:
    alive = particles.state > 0
    row: dict[str, float] = {"turn": turn, "alive": int(alive.sum())}
    if not row["alive"]:
        return row
    columns = {axis: np.asarray(getattr(particles, axis))[alive] for axis in _AXES}
    row |= {f"{axis}_mean": float(columns[axis].mean()) for axis in _AXES[:4]}
    row |= {f"{plane}_rms": float(columns[plane].std()) for plane in "xy"}
    if row["alive"] > 3:
        for plane in "xy":
            row[f"emittance_{plane}"] = _emittance(
                columns[plane], columns[f"p{plane}"], columns["delta"]
            )
    return row


def _emittance(place: Column, slope: Column, delta: Column) -> float:
    """Without what follows the momentum: dispersion widens a bunch, but not its emittance."""
    moments = np.cov([place, slope, delta], bias=True)
    spread = moments[:2, :2]
    if np.ptp(delta) > 0:
        spread = spread - np.outer(moments[2, :2], moments[2, :2]) / moments[2, 2]
    return math.sqrt(max(np.linalg.det(spread), 0.0))
