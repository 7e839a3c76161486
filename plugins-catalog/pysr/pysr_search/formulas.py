"""Turns PySR's equations into the app's formulas, measures them, and chooses one.

PySR and SymPy only ever see `x0`, `x1` and so on. The table's own names go in last, as text,
since they would take `E`, `N` or `gamma` for something else.
"""

import ast
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from .observations import EXACT, Column, Observations

sympy = import_module("sympy")

_NAMES: dict[str, Any] = {
    **{
        name: getattr(np, name)
        for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "abs", "pi")
    },
    "atan": np.arctan,
}
_JULIA_NAMES = {"square": lambda x: x**2, "cube": lambda x: x**3}
_NEGATIVE_NUMBER = re.compile(r"(?<![\w)])-[\d.]+(e[-+]?\d+)?")
_PLACEHOLDER = re.compile(r"\bx(\d+)\b")


@dataclass(frozen=True)
class Formula:
    text: str
    """Over the placeholders."""
    complexity: int
    constants: int
    mean_square: float

    def named(self, names: Sequence[str]) -> str:
        return _PLACEHOLDER.sub(lambda found: names[int(found[1])], self.text)

    def predict(self, rows: Observations) -> Column:
        return _evaluate(self.text, rows)


def scale_of(column: Column) -> float:
    """A power of ten to divide by: PySR guesses constants near 1, and finds none near 1e-30."""
    sizes = np.abs(column[column != 0])
    exponent = round(math.log10(np.median(sizes))) if sizes.size else 0
    return 10.0**exponent if abs(exponent) > 1 else 1.0


def translate(
    equation: str,
    feature_scales: Sequence[float],
    target_scale: float,
    rows: Observations,
) -> Formula | None:
    """In the table's units; none if it has no finite, real value on every row."""
    symbols = sympy.symbols(f"x:{len(feature_scales)}", real=True)
    # In PySR's printing, `-2.0 ^ x0` is a power of −2.
    source = _NEGATIVE_NUMBER.sub(r"(\g<0>)", equation)
    found = sympy.sympify(source, locals={str(x): x for x in symbols} | _JULIA_NAMES)
    scaled = {x: x / scale for x, scale in zip(symbols, feature_scales) if scale != 1}

    def in_units(expression: Any) -> Formula | None:
        factor = 1 if target_scale == 1 else target_scale
        return measure(_print(factor * expression.xreplace(scaled)), rows)

    # Exact data deserve `2.5*x0` rather than `2.49999999994*x0 + 2e-10`.
    tidy = in_units(
        found.xreplace({it: _rounded(it) for it in found.atoms(sympy.Float)})
    )
    if tidy and tidy.mean_square <= EXACT * rows.mean_square(rows.mean):
        return tidy
    return in_units(found)


def measure(text: str, rows: Observations) -> Formula | None:
    try:
        predicted = _evaluate(text, rows)
    except (NameError, TypeError, ArithmeticError):
        # SymPy has written something that formulas lack, such as `I`, `zoo` or `re`.
        return None
    if np.iscomplexobj(predicted):
        return None
    with np.errstate(all="ignore"):
        mean_square = rows.mean_square(predicted)
    if not math.isfinite(mean_square):
        return None
    nodes = list(ast.walk(ast.parse(text, mode="eval")))
    # A call counts once, by its function's name, and a number includes its sign.
    counted = (ast.Name, ast.Constant, ast.BinOp)
    negations = [it for it in nodes if isinstance(it, ast.UnaryOp)]
    complexity = sum(isinstance(it, counted) for it in nodes)
    complexity += sum(not isinstance(it.operand, ast.Constant) for it in negations)
    constants = sum(isinstance(it, ast.Constant) for it in nodes)
    return Formula(text, complexity, constants, mean_square)


def front_of(formulas: Iterable[Formula]) -> list[Formula]:
    """Those that beat every simpler one, simplest first."""
    front: list[Formula] = []
    for formula in sorted(formulas, key=lambda it: (it.complexity, it.mean_square)):
        if not front or formula.mean_square < front[-1].mean_square:
            front.append(formula)
    return front


def choose(front: Sequence[Formula], rows: Observations) -> Formula:
    """By the Bayesian information criterion, with each node as a parameter.

    PySR's own choice needs a loss within 1.5 times the least, which on exact or few rows
    only an overgrown formula has.
    """
    count = len(rows.target)
    floor = EXACT * rows.mean_square(rows.mean)

    def cost(formula: Formula) -> float:
        freedom = count - formula.constants
        if freedom < 2:
            return math.inf
        noise = max(formula.mean_square * count / freedom, floor, math.ulp(0))
        return count * math.log(noise) + formula.complexity * math.log(
            count
        ) * count / (freedom - 1)

    return min(front, key=cost)


def _rounded(number: Any) -> Any:
    value = round(float(number), 6)
    return (
        sympy.Integer(value)
        if value.is_integer() and abs(value) < 10
        else sympy.Float(value)
    )


def _print(expression: Any) -> str:
    printer = sympy.StrPrinter()
    # Fifteen digits hide what dividing by a power of ten leaves behind.
    printer._print_Float = lambda number: f"{float(number):.15g}"
    printer._print_Exp1 = lambda _: "exp(1)"
    return str(printer.doprint(expression)).replace("Abs(", "abs(")


def _evaluate(text: str, rows: Observations) -> Column:
    columns = {f"x{i}": column for i, column in enumerate(rows.features.T)}
    with np.errstate(all="ignore"):
        # SymPy printed this text, from our own operators and placeholders.
        values = eval(text, {"__builtins__": {}}, _NAMES | columns)
    return np.broadcast_to(values, rows.target.shape)
