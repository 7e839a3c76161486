"""Exponential decay. Put your own science in its place, and describe it in plugin.yaml."""

import csv

from scientific_agent import Artifact, Call, Result, ScientificPlugin

STEPS = 100


class Decay(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        half_life, duration = call.inputs["half_life"], call.inputs["duration"]
        times = [duration * step / STEPS for step in range(STEPS + 1)]
        rows = [(time, 0.5 ** (time / half_life)) for time in times]
        with open(call.workspace / "decay.csv", "w", newline="") as file:
            csv.writer(file).writerows([("time", "remaining"), *rows])
        return Result(
            outputs={"half_lives": duration / half_life},
            metrics={"remaining": rows[-1][1]},
            artifacts=[Artifact("decay.csv", type="table")],
        )
