"""How many known laws does an engine recover from a table of numbers?

    laws.py PROBLEMS.csv --engine product|pysr|operon [--seconds 10] [--noise 0.01]

Each problem becomes 1,000 rows with the columns shuffled and renamed x1..xn and y, so an
engine sees numbers only (on noiseless data the peers take 250, which speeds their search).
A formula counts as the law when all three hold:

1. with its constants refitted, it matches fresh noiseless rows to 1e-8 of their spread;
2. it has at most twice the law's nodes, plus ten;
3. no constant that moves its predictions refits to zero, an intercept aside.

Refitting makes the verdict about structure, so it is the same for 32-bit engines and noisy data.
The peers search without asin and acos, which three Feynman formulas need.

PROBLEMS.csv has the columns id, formula and variables (name:low:high ...). Or it has file and
formula, and each file beside it is a table whose first column is the target.
Needs numpy and scipy; `pysr` and `operon` need PySR 0.16 and pyoperon with sympy.
"""

import argparse
import ast
import csv
import json
import os
import subprocess
import tempfile
import time
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

NAMES = {
    "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "ln": np.log, "log10": np.log10,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "tanh": np.tanh, "sinh": np.sinh,
    "cosh": np.cosh, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan,
    "arcsin": np.arcsin, "arccos": np.arccos, "arctan": np.arctan,
    "abs": np.abs, "Abs": np.abs, "pi": np.pi,
}  # fmt: skip
FAILURES = (
    subprocess.SubprocessError, ArithmeticError, LookupError, NameError,
    RuntimeError, SyntaxError, TypeError, ValueError,
)  # fmt: skip
Values: TypeAlias = NDArray[np.float64]
Columns = dict[str, Values]
Engine = Callable[[Columns, Values, float], str]


def evaluate(code: str | CodeType, columns: Columns, **extra: Values) -> Values:
    return np.asarray(eval(code, {"__builtins__": {}, **NAMES}, {**columns, **extra}))


def size(formula: str) -> int:
    """Operators, variables and constants; a function call is one node."""
    kinds = (ast.BinOp, ast.Name, ast.Constant)
    return sum(isinstance(node, kinds) for node in ast.walk(ast.parse(formula)))


class FreeConstants(ast.NodeTransformer):
    """Turns each constant into `_c[i]`, leaving whole-number exponents fixed."""

    def __init__(self) -> None:
        self.values: list[float] = []

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Pow):
            try:
                if float(ast.literal_eval(node.right)).is_integer():
                    node.left = self.visit(node.left)
                    return node
            except ValueError:
                pass
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        self.values.append(float(str(node.value)))
        return ast.parse(f"_c[{len(self.values) - 1}]", mode="eval").body


def is_the_law(formula: str, law: str, columns: Columns, truth: Values) -> bool:
    if size(formula) > 2 * size(law) + 10:
        return False
    free = FreeConstants()
    tree = ast.fix_missing_locations(free.visit(ast.parse(formula, mode="eval")))
    code, found = compile(tree, "formula", "eval"), np.array(free.values)

    def error(constants: Values) -> Values:
        scaled = (evaluate(code, columns, _c=constants) - truth) / truth.std()
        return np.asarray(np.nan_to_num(scaled, nan=1e6).clip(-1e6, 1e6))

    def exact(constants: Values) -> bool:
        return bool(np.sqrt(np.mean(error(constants) ** 2)) < 1e-8)

    if exact(found) or not len(found):
        return exact(found)
    refit = least_squares(
        error, found, method="lm", xtol=1e-15, ftol=1e-15, gtol=1e-15
    ).x
    masks = 1 - np.eye(len(found))
    spurious = (
        exact(refit * mask) and np.std(error(found * mask) - error(found)) > 1e-5
        for mask in masks
    )
    return exact(refit) and not any(spurious)


def sample(problem: dict[str, str], rows: int, seed: int) -> tuple[Columns, Values]:
    """Rows of the problem; the column order depends on the problem alone."""
    if "file" in problem:
        table = np.genfromtxt(problem["file"], delimiter=",", names=True)
        names: list[str] = list(table.dtype.names or [])[1:]
        given = {name: table[name] for name in names}
        renamed = {f"x{i}": given[name] for i, name in enumerate(names, 1)}
        return renamed, evaluate(problem["formula"], given)
    key = zlib.crc32(problem["id"].encode())
    rng = np.random.default_rng([seed, key])
    ranges = [spec.split(":") for spec in problem["variables"].split()]
    named = {
        name: rng.uniform(float(low), float(high), rows) for name, low, high in ranges
    }
    order = np.random.default_rng(key).permutation(list(named))
    return {f"x{i}": named[name] for i, name in enumerate(order, 1)}, evaluate(
        problem["formula"], named
    )


def product(columns: Columns, y: Values, seconds: float) -> str:
    """The whole study through the command line, start-up and report included."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        np.savetxt(table, np.column_stack([*columns.values(), y]), "%.17g", ",",
                   header=",".join([*columns, "y"]), comments="")  # fmt: skip
        dirs = [
            word
            for kind in ("data", "cache", "config")
            for word in (f"--{kind}-dir", f"{folder}/{kind}")
        ]
        command = [os.environ.get("SCIENTIFIC_AGENT", "scientific-agent"), *dirs, "ask", "Find a formula for y",
                   "--attach", str(table), "--target", "y", "--max-seconds", f"{seconds:g}", "--json"]  # fmt: skip
        done = subprocess.run(
            command, check=False, capture_output=True, text=True, timeout=seconds + 2
        )
        return str(json.loads(done.stdout)["result"]["formula"])


def pysr(columns: Columns, y: Values, seconds: float) -> str:
    from pysr import PySRRegressor

    model = PySRRegressor(
        niterations=10**6, timeout_in_seconds=seconds, maxsize=30, precision=64,
        binary_operators=["+", "-", "*", "/"], unary_operators=["square", "sqrt", "exp", "log", "sin", "cos"],
        early_stop_condition=1e-16 * y.var(), procs=os.cpu_count(), multithreading=True,
        progress=False, verbosity=0, temp_equation_file=True, update=False,
    )  # fmt: skip
    model.fit(np.column_stack(list(columns.values())), y, variable_names=list(columns))
    return str(model.sympy())


def operon(columns: Columns, y: Values, seconds: float) -> str:
    import sympy
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,constant,variable",
        objectives=["r2", "length"], optimizer_iterations=10, max_length=30, generations=10**6,
        max_evaluations=10**9, max_time=int(seconds), n_threads=os.cpu_count(), random_state=0,
    ).fit(np.column_stack(list(columns.values())), y)  # fmt: skip
    best = min(entry["mean_squared_error"] for entry in model.pareto_front_)
    good = [
        entry
        for entry in model.pareto_front_
        if entry["mean_squared_error"] <= max(1.2 * best, 1e-10 * y.var())
    ]
    shortest = min(good, key=lambda entry: entry["length"])
    return str(
        sympy.sympify(model.get_model_string(shortest["tree"], 12, list(columns)))
    )


def main() -> None:
    engines: dict[str, Engine] = {"product": product, "pysr": pysr, "operon": operon}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("problems", type=Path, help="the CSV of problems")
    parser.add_argument("--engine", choices=engines, default="product")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument(
        "--noise",
        type=float,
        default=0,
        help="Gaussian noise, as a share of the target's RMS",
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth problem")
    parser.add_argument(
        "--at-least", type=float, default=0, help="exit 1 below this share recovered"
    )
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    with args.problems.open() as file:
        problems = list(csv.DictReader(file))[:: args.every]
    for problem in problems:
        if "file" in problem:
            problem["id"] = problem["file"]
            problem["file"] = str(args.problems.parent / problem["file"])
    if args.engine == "pysr":  # Julia's compile time is not charged to the search
        for _ in range(3):
            pysr(*sample(problems[0], 250, args.seed), 20)

    rows = 1000 if args.engine == "product" or args.noise else 250
    times: list[float] = []
    for problem in problems:
        columns, y = sample(problem, rows, args.seed)
        y = y + np.random.default_rng(args.seed).normal(
            0, args.noise * np.sqrt(np.mean(y**2)), len(y)
        )
        start = time.perf_counter()
        try:
            formula = engines[args.engine](columns, y, args.seconds)
            took = time.perf_counter() - start
            found = is_the_law(
                formula, problem["formula"], *sample(problem, 2000, args.seed + 1)
            )
        except FAILURES as error:  # an engine that fails has not found the law
            formula, took, found = (
                f"failed: {error!r}",
                time.perf_counter() - start,
                False,
            )
        if found:
            times.append(took)
        print(
            f"{problem['id']}\t{'law' if found else '-'}\t{took:.2f}s\t{formula[:300]}",
            flush=True,
        )
    print(
        f"{args.engine}: {len(times)}/{len(problems)} laws, median {np.median(times):.2f} s of {args.seconds:g}, noise {args.noise:g}"
    )
    raise SystemExit(int(len(times) < args.at_least * len(problems)))


if __name__ == "__main__":
    main()
