"""Follows the bodies to the end or to a collision, and checks the result against a second try."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import mul

from .system import PAIRS, System, Triangle
from .taylor import Step, expand

TOLERANCE = 1e-15
COLLISION_SHARE = 1e-6
"""Of the smallest separation at the start. Closer than this, rounding spoils the energy."""
RELIABLE_SHARE = 1e-4
"""The most that a reliable result is off: in energy, and in position over the starting size."""
PACE, CHECK_PACE = 0.8, 0.6
"""The shares of the longest allowed step that the two integrations take."""


@dataclass(frozen=True)
class Orbit:
    samples: list[tuple[float, Triangle]]
    """Evenly spaced in time, and then the end."""
    steps: int
    closest_approach: float
    collision: list[int]
    """The bodies that met, counted from 1; none if the orbit ran its course."""

    @property
    def time(self) -> float:
        return self.samples[-1][0]

    @property
    def end(self) -> Triangle:
        return self.samples[-1][1]


@dataclass(frozen=True)
class Solution:
    orbit: Orbit
    position_error: float
    reliable: bool


@dataclass(frozen=True)
class Solver:
    tolerance: float = TOLERANCE
    collision_distance: float | None = None

    def solve(
        self, system: System, samples: int, watch: Callable[[float], None]
    ) -> Solution:
        """`watch` is told the share of the work done, and may raise to stop it.

        Chaos ruins positions while the energy still looks perfect. So the error is taken
        from a second integration, whose steps are shorter.
        """
        lengths = system.triangle().lengths()
        contact = self.collision_distance or COLLISION_SHARE * min(lengths)
        orbit = _follow(
            system, self.tolerance, PACE, contact, samples, lambda x: watch(x / 2)
        )
        check = _follow(
            system, self.tolerance, CHECK_PACE, contact, 2, lambda x: watch((1 + x) / 2)
        )
        error = system.distance(orbit.end, check.end)
        worst = max(error / max(lengths), *system.drifts(orbit.end))
        reliable = orbit.collision == check.collision and worst <= RELIABLE_SHARE
        return Solution(orbit, error, reliable)


def _follow(
    system: System,
    tolerance: float,
    pace: float,
    contact: float,
    samples: int,
    watch: Callable[[float], None],
) -> Orbit:
    now, time, steps = system.triangle(), 0.0, 0
    closest = min(now.lengths())
    interval = system.duration / (samples - 1)
    kept = [(0.0, now)]
    collided = False
    while time < system.duration and not collided:
        watch(time / system.duration)
        step = expand(system, now, tolerance)
        length = min(pace * step.length, system.duration - time)
        after = step.at(length)
        for moment, triangle in _near_points(step, length, now, after):
            if min(triangle.lengths()) <= contact:
                length = _first(step, moment, lambda it: min(it.lengths()) <= contact)
                after, collided = step.at(length), True
                closest = min(after.lengths())
                break
            closest = min(closest, *triangle.lengths())
        while len(kept) < samples - 1 and (due := len(kept) * interval) < time + length:
            kept.append((due, step.at(due - time)))
        now, time, steps = after, time + length, steps + 1

    touching = (pair for pair, r in zip(PAIRS, now.lengths()) if r <= contact)
    collision = sorted({body + 1 for pair in touching for body in pair})
    return Orbit([*kept, (time, now)], steps, closest, collision)


def _near_points(
    step: Step, length: float, start: Triangle, end: Triangle
) -> list[tuple[float, Triangle]]:
    """The moments of a step at which a pair can be closest, in order."""
    moments = sorted(
        _first(step, length, parts)
        for parts in _PARTING
        if parts(end) and not parts(start)
    )
    return [*((moment, step.at(moment)) for moment in moments), (length, end)]


def _parting(side: int) -> Callable[[Triangle], bool]:
    return lambda it: sum(map(mul, it.sides[side], it.rates[side])) > 0


_PARTING = [_parting(side) for side in range(3)]


def _first(step: Step, latest: float, holds: Callable[[Triangle], bool]) -> float:
    """When a condition begins to hold, by bisection. It must hold at `latest`."""
    earliest = 0.0
    for _ in range(32):
        middle = (earliest + latest) / 2
        if holds(step.at(middle)):
            latest = middle
        else:
            earliest = middle
    return latest
