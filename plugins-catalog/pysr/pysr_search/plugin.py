"""`ml.symbolic_regression`: from a table to `formula.json`."""

import json
import time

import numpy as np
from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin

from .engine import Engine, Settings
from .formulas import Formula, choose, front_of, measure, scale_of, translate
from .observations import Observations, read_observations

_SEARCHED_ROWS = 1000
_SHORTEST_SEARCH = 0.5


class PySR(ScientificPlugin):
    def __init__(self) -> None:
        self._engine = Engine()

    def execute(self, call: Call) -> Result:
        deadline = time.monotonic() + call.seconds_left
        rows = read_observations(call)
        if np.ptp(rows.target) == 0:
            found, cut_short = [measure(repr(float(rows.target[0])), rows)], False
        else:
            found, cut_short = self._search(call, rows, deadline)
            found.append(measure(repr(rows.mean), rows))
        front = front_of(filter(None, found))
        if not front:
            raise PluginError(
                "The target's squares overflow.", "Give it in larger units."
            )
        best = choose(front, rows)

        formula = best.named(rows.names)
        candidate = {
            "formula": formula,
            "front": [it.named(rows.names) for it in front],
        }
        (call.workspace / "formula.json").write_text(
            json.dumps(candidate, indent=2), "utf-8"
        )
        return Result(
            outputs={
                "formula": formula,
                "rows": len(rows.target),
                "cut_short": cut_short,
            },
            metrics=_metrics(best, rows),
            artifacts=[Artifact("formula.json", type="formula")],
        )

    def _search(
        self, call: Call, rows: Observations, deadline: float
    ) -> tuple[list[Formula | None], bool]:
        """The formulas, and whether time ran out."""
        # PySR looks at its clock between rounds only, and its results still have to be measured.
        # Other operators than the rehearsed ones make Julia compile again.
        needed = 1 + self._engine.overhead * (4 if "operators" in call.inputs else 1)
        seconds = 0.85 * (deadline - time.monotonic()) - needed
        if seconds < _SHORTEST_SEARCH:
            raise PluginError(
                f"{call.seconds_left:.1f} s is too little for a PySR search, which takes at "
                f"least {(needed + _SHORTEST_SEARCH) / 0.85:.1f} s here.",
                "Raise `budget.seconds`. A table under 50 rows shares it among 11 searches.",
            )
        settings = Settings(
            operators=call.inputs.get("operators", Settings.operators),
            iterations=int(call.inputs.get("iterations", Settings.iterations)),
            max_size=int(call.inputs.get("max_size", Settings.max_size)),
            seed=call.seed,
        )
        sample = np.random.default_rng(call.seed).permutation(len(rows.target))[
            :_SEARCHED_ROWS
        ]
        scales = [scale_of(column) for column in rows.features.T]
        target_scale = scale_of(rows.target)

        call.progress(0, "Searching with PySR")
        started = time.monotonic()
        equations = self._engine.search(
            rows.features[sample] / scales,
            rows.target[sample] / target_scale,
            rows.weights[sample],
            settings,
            seconds,
            call.workspace,
        )
        cut_short = time.monotonic() - started >= seconds
        return [
            translate(it, scales, target_scale, rows) for it in equations
        ], cut_short


def _metrics(formula: Formula, rows: Observations) -> dict[str, float]:
    residuals = rows.target - formula.predict(rows)
    metrics = {
        "working_rmse": float(np.sqrt(np.mean(residuals**2))),
        "complexity": formula.complexity,
    }
    if np.ptp(rows.target) > 0:
        metrics["working_r2"] = 1 - formula.mean_square / rows.mean_square(rows.mean)
    return metrics
