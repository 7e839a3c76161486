"""One step of the motion as a Taylor series, whose terms follow from recurrences.

With F = side / |side|³, the side opposite body i obeys

    side_i'' = G (m_i (F_j + F_k) − (m_j + m_k) F_i).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

from .system import PAIRS, System, Triangle

Series = list[float]


@dataclass(frozen=True)
class Step:
    """Series for each side and axis. Time counts in `unit`s, so that no term overflows."""

    sides: Sequence[Sequence[Series]]
    unit: float
    length: float
    """How long the series hold to the tolerance."""

    def at(self, time: float) -> Triangle:
        x = time / self.unit
        return Triangle(
            [[_value(axis, x) for axis in side] for side in self.sides],
            [[_slope(axis, x) / self.unit for axis in side] for side in self.sides],
        )


def expand(system: System, start: Triangle, tolerance: float) -> Step:
    # The order that covers the most time for the work, after Jorba and Zou (2005).
    order = math.ceil(1 - math.log(tolerance) / 2)
    pair_masses = [system.masses[j] + system.masses[k] for j, k in PAIRS]
    lengths = start.lengths()
    unit = min(
        r / (math.hypot(*rate) + math.sqrt(system.gravity * mass / r))
        for r, rate, mass in zip(lengths, start.rates, pair_masses)
    )
    sides = [
        [[x, v * unit] for x, v in zip(side, rate)]
        for side, rate in zip(start.sides, start.rates)
    ]
    fields = [_Field(side) for side in sides]
    for n in range(order - 1):
        terms = [field.next_term() for field in fields]
        factor = system.gravity * unit * unit / ((n + 1) * (n + 2))
        for i, (j, k) in enumerate(PAIRS):
            third, pair = system.masses[i], pair_masses[i]
            for axis, own, a, b in zip(sides[i], terms[i], terms[j], terms[k]):
                axis.append(factor * (third * (a + b) - pair * own))

    # Symmetry can cancel every other term, so the last two both bound the step.
    growth = max(
        math.pow(math.hypot(*(axis[k] for axis in side)) / (r * tolerance), 1 / k)
        for side, r in zip(sides, lengths)
        for k in (order - 1, order)
    )
    # A fast flyby barely bends the series: never step past one unseen.
    return Step(sides, unit, unit / max(growth, 2.0))


class _Field:
    """The series of side / |side|³, built term by term as that of the side grows."""

    def __init__(self, side: Sequence[Series]) -> None:
        self._side = side
        self._square: Series = []
        self._inverse_cube: Series = []

    def next_term(self) -> list[float]:
        square, power = self._square, self._inverse_cube
        k = len(square)
        square.append(sum(sum(map(mul, axis, axis[k::-1])) for axis in self._side))
        if k == 0:
            power.append(square[0] ** -1.5)
        else:
            terms = ((j / 2 - 1.5 * k) * square[k - j] * power[j] for j in range(k))
            power.append(sum(terms) / (k * square[0]))
        return [sum(map(mul, axis, reversed(power))) for axis in self._side]


def _value(series: Series, x: float) -> float:
    total = 0.0
    for term in reversed(series):
        total = total * x + term
    return total


def _slope(series: Series, x: float) -> float:
    total = 0.0
    for k in range(len(series) - 1, 0, -1):
        total = total * x + k * series[k]
    return total
