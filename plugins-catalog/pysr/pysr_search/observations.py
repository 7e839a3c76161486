"""The rows to fit: the columns that the call names, or else the contract's."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scientific_agent import Call, PluginError, Table

Column = NDArray[np.float64]

EXACT = 1e-16
"""An unexplained share of the variance below this is the rounding of PySR's constants."""

_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Observations:
    names: list[str]
    features: Column
    """A column for each name."""
    target: Column
    sigma: Column | None

    @property
    def weights(self) -> Column:
        if self.sigma is None:
            return np.ones_like(self.target)
        weights: Column = (self.sigma.min() / self.sigma) ** 2
        return weights

    def mean_square(self, predicted: Column | float) -> float:
        return float(np.average((self.target - predicted) ** 2, weights=self.weights))

    @property
    def mean(self) -> float:
        return float(np.average(self.target, weights=self.weights))


def read_observations(call: Call) -> Observations:
    # Reading only empty cells as missing keeps a column of words from passing for numbers.
    frame = import_module("pandas").read_csv(
        call.artifacts["table"],
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
    )
    numeric = {
        name: frame[name].to_numpy(float) for name in frame.select_dtypes("number")
    }
    roles = _roles(call.inputs, call.table, list(numeric))
    errors = [roles.uncertainty] if roles.uncertainty else []
    used = [roles.target, *roles.features, *errors]
    for name in used:
        if name not in numeric:
            raise PluginError(
                f"The table has no column of numbers named `{name}`.",
                f"It has: {', '.join(numeric)}.",
            )
    rows = np.column_stack([numeric[name] for name in used])
    rows = rows[np.isfinite(rows).all(axis=1)]
    if len(rows) < _FEWEST_ROWS:
        raise PluginError(
            f"Only {len(rows)} rows have a value in every column in use.",
            f"A search needs {_FEWEST_ROWS}. Leave sparse columns out of `features`.",
        )
    if errors and rows[:, -1].min() <= 0:
        raise PluginError(
            "Some error bars are zero or negative.",
            "Filter those rows out, or set `uncertainty` to `none`.",
        )
    features = rows[:, 1 : 1 + len(roles.features)]
    return Observations(
        roles.features, features, rows[:, 0], rows[:, -1] if errors else None
    )


def _roles(inputs: Mapping[str, Any], study: Table | None, columns: list[str]) -> Table:
    study = study or Table("", [])
    target = inputs.get("target", study.target)
    if not target:
        raise PluginError(
            "It is not clear which column is the target.",
            "Name a column in the input `target`.",
        )
    # The study's error bars belong to its own target alone.
    inherited = target == study.target and study.uncertainty in columns
    uncertainty = inputs.get("uncertainty", study.uncertainty if inherited else None)
    free = [name for name in columns if name not in (target, uncertainty)]
    features = (
        inputs.get("features") or [it for it in study.features if it in free] or free
    )
    if target in features:
        raise PluginError(
            f"`{target}` is both the target and a feature.",
            "Take it out of `features`.",
        )
    if not features:
        raise PluginError(
            f"No column of numbers is left to explain `{target}`.",
            "Add one to the table.",
        )
    return Table(target, features, None if uncertainty == "none" else uncertainty)
