"""A damped harmonic oscillator, by the classical Runge-Kutta method."""

import csv
import math

from scientific_agent import Artifact, Call, Result, ScientificPlugin

ROWS = 200


class Oscillator(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        omega = call.inputs["omega"]
        damping = call.inputs.get("damping", 0)
        interval = call.inputs.get("duration", 10) / ROWS
        steps = math.ceil(50 * interval * (omega + damping))

        # The position, the velocity, and the energy that friction has taken.
        state = [1.0, 0.0, 0.0]
        rows, lowest = [(0.0, 1.0, 0.0)], 0.0
        for row in range(1, ROWS + 1):
            for _ in range(steps):
                state = advance(state, interval / steps, omega, damping)
                lowest = min(lowest, state[0])
            rows.append((row * interval, state[0], state[1]))
            call.progress(row / ROWS, "Integrating")

        with open(call.workspace / "trajectory.csv", "w", newline="") as file:
            csv.writer(file).writerows([("t", "x", "v"), *rows])

        x, v, lost = state
        energy = (v**2 + (omega * x) ** 2) / 2
        drift = abs((energy + lost) / (omega**2 / 2) - 1)
        return Result(
            outputs={"x": x, "v": v},
            metrics={"energy_drift": drift, "overshoot": abs(lowest)},
            artifacts=[Artifact("trajectory.csv", type="table")],
        )


def advance(state: list[float], dt: float, omega: float, damping: float) -> list[float]:
    def slope(along: list[float], time: float) -> list[float]:
        x, v, _ = (value + time * rate for value, rate in zip(state, along))
        return [v, -2 * damping * v - omega**2 * x, 2 * damping * v**2]

    a = slope([0, 0, 0], 0)
    b = slope(a, dt / 2)
    c = slope(b, dt / 2)
    d = slope(c, dt)
    return [state[i] + dt * (a[i] + 2 * b[i] + 2 * c[i] + d[i]) / 6 for i in range(3)]
