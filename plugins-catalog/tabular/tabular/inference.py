"""Applies a model that ml.tabular trained, under file-predictor-v1. Needs only NumPy.

The model is plain JSON, so loading one runs no code and needs no particular scikit-learn.
"""

import argparse
import csv
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Json = dict[str, Any]
Cells = dict[str, list[str]]

BLOCK_ROWS = 2000


def read(path: Path) -> Cells:
    """Each column's cells. A text's leading apostrophe only keeps spreadsheets from running it."""
    csv.field_size_limit(1 << 30)
    with path.open(newline="", encoding="utf-8-sig") as file:
        header, *rows = filter(None, csv.reader(file))
    return {
        name: [row[place].removeprefix("'") for row in rows]
        for place, name in enumerate(header)
    }


def numbers(cells: list[str]) -> Matrix:
    return np.array([cell or "nan" for cell in cells], dtype=float)


def encode(features: list[Json], cells: Cells) -> Matrix:
    """Scaled numbers, whose gaps take the median and are marked; and a column for each category."""
    columns = []
    for feature in features:
        own = cells[feature["name"]]
        if "categories" in feature:
            columns += [np.array(own, dtype=str) == it for it in feature["categories"]]
            continue
        scaled = (numbers(own) - feature["median"]) / feature["scale"]
        columns.append(np.nan_to_num(scaled))
        if feature["has_gaps"]:
            columns.append(np.isnan(scaled))
    return np.column_stack(columns).astype(float)


def scores(model: Json, x: Matrix) -> Matrix:
    """A column for the target, or one for each class."""
    blocks = range(0, len(x), BLOCK_ROWS)
    parts = [_KINDS[model["kind"]](model, x[it : it + BLOCK_ROWS]) for it in blocks]
    total: Matrix = np.concatenate(parts) + model["intercept"]
    return total


def _linear(model: Json, x: Matrix) -> Matrix:
    product: Matrix = x @ np.array(model["weights"], dtype=float)
    return product


def _gaussian_process(model: Json, x: Matrix) -> Matrix:
    x = x / model["lengths"]
    known = np.array(model["points"], dtype=float) / model["lengths"]
    squares = sum((a[:, None] - b) ** 2 for a, b in zip(x.T, known.T))
    return _linear(model, np.exp(-0.5 * np.asarray(squares)))


def _boosted(model: Json, x: Matrix) -> Matrix:
    total, rows = np.zeros((len(x), len(model["intercept"]))), np.arange(len(x))
    for tree in model["trees"]:
        feature, threshold, left, right, value = map(np.array, tree["nodes"])
        node: NDArray[np.intp] = np.zeros(len(x), dtype=int)
        # A leaf's children are both 0, which is the root.
        while (inner := left[node] > 0).any():
            is_left = x[rows, feature[node]] <= threshold[node]
            node = np.where(inner, np.where(is_left, left[node], right[node]), node)
        total[:, tree["column"]] += value[node]
    return total


_KINDS = {"linear": _linear, "gaussian_process": _gaussian_process, "boosted": _boosted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--model", "--input", "--output"):
        parser.add_argument(flag, type=Path, required=True)
    args = parser.parse_args()
    model = json.loads(args.model.read_bytes())
    x, predicted = encode(model["features"], read(args.input)), []
    if len(x) and "classes" in model:
        predicted = [model["classes"][it] for it in scores(model, x).argmax(axis=1)]
    elif len(x):
        predicted = (scores(model, x)[:, 0] * model["scale"] + model["mean"]).tolist()
    with args.output.open("w", newline="", encoding="utf-8") as file:
        rows = [["prediction"], *([it] for it in predicted)]
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
