"""Each kind of model: fitted by scikit-learn, and written down for `inference.scores`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LogisticRegression, RidgeCV

from .inference import Json, Matrix

PROCESS_POINTS = 1500
"""A Gaussian process costs the cube of its points, so it takes a sample."""
KERNEL_POINTS = 300
OWN_LENGTHS = 20
"""With more columns than this, all share one length scale."""
MOST_TREES = 1500


@dataclass(frozen=True)
class Rows:
    """In random order. `y` is the standardised target, or each row's class, from 0."""

    x: Matrix
    y: Matrix
    classify: bool
    seed: int


def linear(rows: Rows) -> Json:
    if rows.classify:
        fit = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    else:
        fit = RidgeCV(alphas=np.logspace(-6, 3, 19))
    fit.fit(rows.x, rows.y)
    weights, intercept = np.atleast_2d(fit.coef_), np.atleast_1d(fit.intercept_)
    if rows.classify and len(weights) == 1:
        weights, intercept = np.vstack([0 * weights, weights]), np.r_[0, intercept]
    return {"weights": weights.T.tolist(), "intercept": intercept.tolist()}


def boosted(rows: Rows) -> Json:
    classes = np.bincount(rows.y.astype(int)) if rows.classify else [len(rows.y)]
    # Stopping early holds rows of each class back.
    can_stop = len(rows.y) >= 1000 and min(classes) >= 10
    settings = {
        "max_iter": min(500 if can_stop else 100, MOST_TREES // len(classes)),
        "min_samples_leaf": int(np.clip(len(rows.y) // 50, 2, 20)),
        "early_stopping": can_stop,
        "random_state": rows.seed,
    }
    if rows.classify:
        fit = HistGradientBoostingClassifier(class_weight="balanced", **settings)
    else:
        fit = HistGradientBoostingRegressor(**settings)
    fit.fit(rows.x, rows.y)
    # Two classes share one score, which is the second's.
    first = int(len(classes) == 2)
    fields = ("feature_idx", "num_threshold", "left", "right", "value")
    # scikit-learn has no public view of these trees, which is why its version is pinned.
    trees = [
        {"column": column, "nodes": [tree.nodes[it].tolist() for it in fields]}
        for trees in fit._predictors
        for column, tree in enumerate(trees, first)
    ]
    intercept = [0.0] * first + fit._baseline_prediction.ravel().tolist()
    return {"trees": trees, "intercept": intercept}


def gaussian_process(rows: Rows) -> Json:
    """Classes are regressed as columns of 0 and 1, each scaled by how rare it is."""
    y = rows.y[:, None]
    if rows.classify:
        y = (y == np.unique(y)).astype(float)
        y = y / y.mean(axis=0) / y.shape[1]
    x, y, mean = rows.x[:PROCESS_POINTS], y[:PROCESS_POINTS], y.mean(axis=0)
    columns = x.shape[1]
    lengths = np.full(columns if columns <= OWN_LENGTHS else 1, np.sqrt(columns))
    kernel = ConstantKernel(1, (1e-3, 1e4)) * RBF(lengths, (1e-2, 1e3))
    kernel += WhiteKernel(0.1, (1e-7, 10))
    few = slice(KERNEL_POINTS)
    kernel = GaussianProcessRegressor(kernel).fit(x[few], y[few] - mean).kernel_
    fit = GaussianProcessRegressor(kernel, optimizer=None).fit(x, y - mean)
    weights = kernel.k1.k1.constant_value * fit.alpha_.reshape(len(x), -1)
    return {
        "points": x.tolist(),
        "lengths": np.ravel(kernel.k1.k2.length_scale).tolist(),
        "weights": weights.tolist(),
        "intercept": mean.tolist(),
    }


KINDS: dict[str, tuple[str, Callable[[Rows], Json]]] = {
    "linear": ("linear model", linear),
    "boosted": ("boosted-tree model", boosted),
    "gaussian_process": ("Gaussian process", gaussian_process),
}
"""Simplest first, each with its name in a sentence."""
