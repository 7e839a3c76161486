"""`ml.tabular.train`: from a table to `model.json` and `inference.py`."""

import json
import shutil
import time
import warnings
from dataclasses import replace

import numpy as np
from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score, recall_score
from threadpoolctl import threadpool_limits

from . import inference
from .inference import Json, Matrix
from .models import KINDS, Rows

FOLDS = 5
COMPARED_ROWS = 20_000
MOST_CELLS = 50_000_000


class Tabular(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        warnings.simplefilter("ignore", ConvergenceWarning)
        rows, model = prepare(call)
        metric = "balanced accuracy" if rows.classify else "R²"
        # On a busy machine, threads that wait for one another make small fits many times slower.
        with threadpool_limits(1):
            found, cut_short = compare(call, rows)
        kind = choose(found)
        call.progress(0.9, f"Fitting the {KINDS[kind][0]} to every row")
        with threadpool_limits(1 if len(rows.y) <= COMPARED_ROWS else None):
            model |= fit(kind, rows)
        (call.workspace / "model.json").write_text(json.dumps(model), "utf-8")
        shutil.copy(inference.__file__, "inference.py")
        listed = ", ".join(f"{KINDS[it][0]} {found[it]:.6g}" for it in found)
        return Result(
            outputs={
                "model": kind,
                "description": f"A {KINDS[kind][0]}: the simplest model that is about as "
                f"good as the best. Cross-validated {metric} on the working rows: {listed}.",
                "cross_validation": found,
                "requirements": ["numpy>=1.26"],
                "cut_short": cut_short,
            },
            metrics={"cv_balanced_accuracy" if rows.classify else "cv_r2": found[kind]},
            artifacts=[
                Artifact("model.json", type="model"),
                Artifact("inference.py", type="source"),
            ],
        )


def prepare(call: Call) -> tuple[Rows, Json]:
    """The rows as numbers, and the part of the model that says how they were made so."""
    if call.table is None:
        raise PluginError("The study has no target.", "Name one with `target`.")
    path, target = call.artifacts["table"], call.table.target
    cells = inference.read(path)
    with path.open(encoding="utf-8") as file:
        # Only a column of text has its name in quotes.
        texts = {it[1:-1] for it in file.readline().strip().split(",") if it[0] == '"'}
    for name in {target, *call.table.features} - set(cells):
        raise PluginError(f"The table has no column `{name}`.", "Keep the study's own.")
    features = [describe(it, cells[it], it in texts) for it in call.table.features]
    width = sum(len(it.get("categories", "..")) for it in features)
    order = np.random.default_rng(call.seed).permutation(len(cells[target]))
    order = order[: MOST_CELLS // width]
    cells = {name: [column[it] for it in order] for name, column in cells.items()}
    model: Json = {"features": features}
    classify = target in texts or call.inputs.get("classify", False)
    if classify:
        classes, places = np.unique(cells[target], return_inverse=True)
        model["classes"], y = classes.tolist(), places.astype(np.float64)
    else:
        y = inference.numbers(cells[target])
        model |= {"mean": y.mean(), "scale": spread(y)}
        y = (y - model["mean"]) / model["scale"]
    x = inference.encode(features, cells)
    return Rows(x, y, classify, call.seed % 2**32), model


def describe(name: str, cells: list[str], is_text: bool) -> Json:
    if is_text:
        return {"name": name, "categories": sorted(set(cells))}
    values = inference.numbers(cells)
    present = values[~np.isnan(values)]
    return {
        "name": name,
        "median": np.median(present) if len(present) else 0.0,
        "scale": spread(present),
        "has_gaps": len(present) < len(values),
    }


def spread(values: Matrix) -> float:
    """The standard deviation, also of values whose squares would overflow or vanish."""
    unit = np.abs(values).max(initial=0)
    return float(unit and (values / unit).std() * unit) or 1.0


def fit(kind: str, rows: Rows) -> Json:
    return {"kind": kind} | KINDS[kind][1](rows)


def compare(call: Call, rows: Rows) -> tuple[dict[str, float], bool]:
    """Each kind's cross-validated score, and whether time ran out before all had one."""
    kinds = [it for it in KINDS if it in call.inputs.get("models", KINDS)]
    deadline = time.monotonic() + 0.6 * call.seconds_left
    x, y = rows.x[:COMPARED_ROWS], rows.y[:COMPARED_ROWS]
    # Repeated measurements stay together, as they do when rows are sealed.
    _, first, same = np.unique(x, axis=0, return_index=True, return_inverse=True)
    folds = np.argsort(np.argsort(first))[same.ravel()] % FOLDS
    found: dict[str, float] = {}
    for done, kind in enumerate(kinds):
        predicted = np.empty_like(y)
        for fold in np.unique(folds):
            if found and time.monotonic() > deadline:
                return found, True
            share = (done + fold / FOLDS) / len(kinds)
            call.progress(0.9 * share, f"Cross-validating a {KINDS[kind][0]}")
            out = folds == fold
            predicted[out] = predict(kind, replace(rows, x=x[~out], y=y[~out]), x[out])
        if rows.classify:
            score = recall_score(y, predicted, labels=np.unique(y), average="macro")
        else:
            score = r2_score(y, predicted)
        found[kind] = float(score)
    return found, False


def predict(kind: str, rows: Rows, x: Matrix) -> Matrix:
    if not rows.classify:
        return inference.scores(fit(kind, rows), x)[:, 0]
    # A fold may lack a class.
    classes, y = np.unique(rows.y, return_inverse=True)
    if len(classes) == 1:
        return np.full(len(x), classes[0])
    scores = inference.scores(fit(kind, replace(rows, y=y.astype(float))), x)
    predicted: Matrix = classes[scores.argmax(axis=1)]
    return predicted


def choose(found: dict[str, float]) -> str:
    """The simplest that misses at most a twentieth more than the best."""
    least = 1 - max(found.values())
    return next(it for it in found if 1 - found[it] <= 1.05 * least + 1e-12)
