"""Three point masses: where they start, and what their motion conserves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Vector = Sequence[float]

PAIRS = ((1, 2), (2, 0), (0, 1))
"""Side `i` of the triangle lies opposite body `i`, and points from the first to the second."""


@dataclass(frozen=True)
class Triangle:
    """The sides and their rates of change.

    A close pair's separation keeps all its digits here, wherever the pair is. As a
    difference of two positions it would lose them.
    """

    sides: Sequence[Vector]
    rates: Sequence[Vector]

    def lengths(self) -> list[float]:
        return [math.hypot(*side) for side in self.sides]


@dataclass(frozen=True)
class System:
    masses: Sequence[float]
    positions: Sequence[Vector]
    velocities: Sequence[Vector]
    duration: float
    gravity: float = 1.0

    def triangle(self) -> Triangle:
        return Triangle(_sides(self.positions), _sides(self.velocities))

    def about_centre(self, sides: Sequence[Vector]) -> list[Vector]:
        """The bodies' positions from the centre of mass; given rates, their velocities."""
        masses, total = self.masses, sum(self.masses)
        return [
            [
                (masses[k] * towards - masses[j] * away) / total
                for towards, away in zip(sides[j], sides[k])
            ]
            for j, k in PAIRS
        ]

    def coordinates(self, triangle: Triangle, time: float) -> list[float]:
        """Nine positions and nine velocities, in the frame that the start was given in."""
        drift = self._centre(self.velocities)
        centre = [x + v * time for x, v in zip(self._centre(self.positions), drift)]
        return [
            offset + value
            for origin, sides in ((centre, triangle.sides), (drift, triangle.rates))
            for body in self.about_centre(sides)
            for offset, value in zip(origin, body)
        ]

    def energy(self, triangle: Triangle) -> float:
        """In the frame of the centre of mass, like the angular momentum."""
        return self._kinetic(triangle) - self._binding(triangle)

    def angular_momentum(self, triangle: Triangle) -> Vector:
        terms = list(zip(self._reduced_masses(), triangle.sides, triangle.rates))
        return [
            sum(mass * (r[a] * v[b] - r[b] * v[a]) for mass, r, v in terms)
            for a, b in PAIRS
        ]

    def drifts(self, end: Triangle) -> tuple[float, float]:
        """The changes of energy and angular momentum, over their natural sizes.

        The starting values would not do as sizes: either can be zero.
        """
        start = self.triangle()
        energy = self._kinetic(start) + self._binding(start)
        inertia = sum(
            m * r * r for m, r in zip(self._reduced_masses(), start.lengths())
        )
        turned = math.dist(self.angular_momentum(end), self.angular_momentum(start))
        return (
            abs(self.energy(end) - self.energy(start)) / energy,
            turned / math.sqrt(inertia) / math.sqrt(energy),
        )

    def distance(self, one: Triangle, other: Triangle) -> float:
        """The farthest that any body is from itself, seen from the centre of mass."""
        bodies = self.about_centre(one.sides), self.about_centre(other.sides)
        return max(map(math.dist, *bodies))

    def _reduced_masses(self) -> list[float]:
        return [self.masses[j] * self.masses[k] / sum(self.masses) for j, k in PAIRS]

    def _kinetic(self, triangle: Triangle) -> float:
        speeds = (math.hypot(*rate) for rate in triangle.rates)
        return sum(m * v * v for m, v in zip(self._reduced_masses(), speeds)) / 2

    def _binding(self, triangle: Triangle) -> float:
        pairs = zip(self._reduced_masses(), triangle.lengths())
        return self.gravity * sum(self.masses) * sum(m / r for m, r in pairs)

    def _centre(self, vectors: Sequence[Vector]) -> Vector:
        return [
            sum(m * x for m, x in zip(self.masses, axis)) / sum(self.masses)
            for axis in zip(*vectors)
        ]


def _sides(vectors: Sequence[Vector]) -> list[Vector]:
    return [[b - a for a, b in zip(vectors[j], vectors[k])] for j, k in PAIRS]


_CORNERS = [(math.cos(i * math.tau / 3), math.sin(i * math.tau / 3)) for i in range(3)]
_SPIN = 3**-0.25

PRESETS = {
    # Moore's orbit, with the eight digits of Simó that Chenciner and Montgomery (2000) give.
    "figure_eight": System(
        masses=(1, 1, 1),
        positions=(
            (0.97000436, -0.24308753, 0),
            (-0.97000436, 0.24308753, 0),
            (0, 0, 0),
        ),
        velocities=(
            (0.466203685, 0.43236573, 0),
            (0.466203685, 0.43236573, 0),
            (-0.93240737, -0.86473146, 0),
        ),
        duration=6.32591398,
    ),
    # One turn of an equilateral triangle on the unit circle.
    "lagrange": System(
        masses=(1, 1, 1),
        positions=[(x, y, 0) for x, y in _CORNERS],
        velocities=[(-_SPIN * y, _SPIN * x, 0) for x, y in _CORNERS],
        duration=math.tau / _SPIN,
    ),
    # Burrau's problem: a free fall that ends, after close encounters, in an escape.
    "pythagorean": System(
        masses=(3, 4, 5),
        positions=((1, 3, 0), (-2, -1, 0), (1, -1, 0)),
        velocities=((0, 0, 0), (0, 0, 0), (0, 0, 0)),
        duration=70,
    ),
}
