"""Starts PySR and Julia, and runs searches, with only what PySR 0.16 and 2 have in common."""

import math
import os
import sys
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scientific_agent import PluginError

from .observations import EXACT, Column

BINARY = {"+": "+", "-": "-", "*": "*", "/": "/", "**": "^"}
UNARY = (
    "sqrt",
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "tanh",
    "atan",
    "abs",
    "square",
    "cube",
)
DEFAULT_OPERATORS = (*BINARY, "sqrt", "exp", "log", "sin", "cos")


@dataclass(frozen=True)
class Settings:
    operators: Sequence[str] = DEFAULT_OPERATORS
    iterations: int = 40
    max_size: int = 20
    seed: int = 0


class Engine:
    """Making one takes minutes, so a worker does it once, before any run's clock starts."""

    def __init__(self) -> None:
        _locate_julia(Path(sys.prefix))
        try:
            self._regressor = import_module("pysr").PySRRegressor
            self._rehearse()
        except Exception as error:
            raise _not_started(error) from error
        self.overhead = self._rehearse()
        """The seconds that even the shortest search takes on this machine."""

    def search(
        self,
        features: Column,
        target: Column,
        weights: Column,
        settings: Settings,
        seconds: float,
        scratch: Path,
    ) -> list[str]:
        """The best equation of each size, in Julia's syntax over `x0`, `x1` and so on."""
        # PySR runs operators as Julia code, so only our own strings may reach it.
        binary = [julia for name, julia in BINARY.items() if name in settings.operators]
        unary = [name for name in UNARY if name in settings.operators]
        if not binary:
            raise PluginError(
                "`operators` has none of + - * / **.", "Add at least one."
            )
        spread = np.average(
            (target - np.average(target, weights=weights)) ** 2, weights=weights
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model = self._regressor(
                binary_operators=binary,
                unary_operators=unary,
                constraints={"^": (-1, 1)} if "^" in binary else None,
                niterations=settings.iterations,
                maxsize=settings.max_size,
                timeout_in_seconds=float(seconds) if math.isfinite(seconds) else None,
                early_stop_condition=float(EXACT * spread),
                precision=64,
                print_precision=17,
                # A seed decides the result only on one thread.
                random_state=settings.seed % 2**32,
                deterministic=True,
                procs=0,
                multithreading=False,
                update=False,
                progress=False,
                verbosity=0,
                temp_equation_file=True,
                tempdir=str(scratch),
            )
            model.fit(features, target, weights=weights)
        return [str(equation) for equation in model.equations_["equation"]]

    def _rehearse(self) -> float:
        """Julia compiles each function at its first call."""
        started = time.monotonic()
        rows = np.random.default_rng(0).uniform(1, 2, (20, 3))
        with TemporaryDirectory() as scratch:
            settings = Settings(iterations=1)
            self.search(
                rows[:, :2], rows[:, 2], np.ones(20), settings, 3600, Path(scratch)
            )
        return time.monotonic() - started


def _locate_julia(prefix: Path) -> None:
    """Does what activating a conda environment would, and keeps any other's Julia inside it."""
    os.environ["PATH"] = os.pathsep.join([str(prefix / "bin"), *os.get_exec_path()])
    depots = [prefix / "share" / "julia"]
    if (packaged := prefix / "share" / "pysr" / "depot").is_dir():
        depots.append(packaged)
        os.environ["JULIA_PKG_OFFLINE"] = "true"
    elif not os.access(prefix, os.W_OK):
        return
    # The empty last entry stands for the depots that come with Julia.
    os.environ.setdefault("JULIA_DEPOT_PATH", os.pathsep.join([*map(str, depots), ""]))


def _not_started(error: Exception) -> PluginError:
    otherwise = "Or leave PySR out: the built-in search needs no download."
    if isinstance(error, ModuleNotFoundError):
        return PluginError(
            f"PySR cannot start: {sys.executable} has no module `{error.name}`.",
            f"Install the plugin ml.pysr, or name a Python with PySR in SCIENTIFIC_AGENT_PYTHON. {otherwise}",
        )
    cause = str(error).strip(" .\n") or type(error).__name__
    return PluginError(
        f"PySR could not download or start Julia: {cause}.",
        "Its first use downloads Julia and its packages from julialang.org and github.com. "
        f"Check the network and any proxy, and try again. {otherwise}",
    )
