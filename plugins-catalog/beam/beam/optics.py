"""A lattice as an Xsuite line, and its periodic optics.

The optics are those of one period. That is quicker than the whole ring, and still defined when
the periods add up to a whole tune, where the ring's own map is the identity.
"""

import math
from collections.abc import Callable
from typing import Any

from scientific_agent import PluginError

from .lattice import MULTIPOLES, Element, Lattice
from .toolkit import xt

SUMMED = {
    "tune_x": "qx",
    "tune_y": "qy",
    "chromaticity_x": "dqx",
    "chromaticity_y": "dqy",
}
"""Xsuite's names for what each period adds to the ring's total."""

_SLICE_PHASE = 0.25
_MOST_SLICES = 64


def optics_line(lattice: Lattice) -> Any:
    """One period, without apertures: they would stop the particles that probe the optics."""
    period = [
        Element(it.name, "marker") if it.type == "aperture" else it
        for it in lattice.period
    ]
    return _line(period, _slices)


def tracking_line(lattice: Lattice) -> Any:
    """The whole ring, with each magnet that has an exact map left in one piece, for speed."""

    def slices(element: Element) -> int:
        return _slices(element) if element.type == "bend" and element.strength else 1

    line = _line(lattice.period * lattice.repeat, slices)
    for name, element in lattice.families().items():
        if element.type == "bend" and not element.strength:
            line.element_dict[_key(name)].model = "bend-kick-bend"
    return line


def knob(name: str) -> str:
    return f"strength.{name}"


def element_name(row: str) -> str:
    """The person's name for a row of a Twiss table, such as `element.qf::1`."""
    return row.removeprefix("element.").split("::")[0].replace("_end_point", "end")


def twiss(line: Any) -> Any:
    centre = line.build_particles(x=0)
    matrix = line.get_R_matrix(particle_on_co=centre)["R_matrix"]
    for plane, i in (("horizontal", 0), ("vertical", 2)):
        (a, b), (c, d) = matrix[i : i + 2, i : i + 2]
        cosine = (a + d) / 2
        # Only probes that flew off, and were lost, give another determinant.
        if not abs(a * d - b * c - 1) < 1e-3:
            cause = "particles are lost within one period"
        elif not abs(cosine) < 1 - 1e-12:
            cause = f"half the trace of a period's matrix is {cosine:.4g}, not between -1 and 1"
        else:
            continue
        raise PluginError(
            f"The lattice is unstable in the {plane} plane: {cause}.",
            "Weaken or balance the quadrupoles. A straight thin-lens FODO cell is stable when "
            "its focal lengths are equal and more than a quarter of its length.",
        )
    return line.twiss4d(particle_on_co=centre)


def ring_metrics(lattice: Lattice, table: Any) -> dict[str, float]:
    summed = {name: table[key] * lattice.repeat for name, key in SUMMED.items()}
    metrics = summed | {
        "beta_x_max": table.betx.max(),
        "beta_y_max": table.bety.max(),
        "dispersion_max": abs(table.dx).max(),
        "momentum_compaction": table.momentum_compaction_factor,
        "circumference": table.line_length * lattice.repeat,
    }
    return {name: float(value) for name, value in metrics.items()}


def _line(elements: list[Element], slices: Callable[[Element], int]) -> Any:
    """Each family's strength is the line's variable `knob(name)`."""
    families = {it.name: it for it in elements}
    line = xt.Line(
        elements={_key(name): _part(it, slices(it)) for name, it in families.items()},
        element_names=[_key(it.name) for it in elements for _ in range(slices(it))],
    )
    # Strengths are normalised to the momentum, so no result depends on this choice.
    line.particle_ref = xt.Particles(mass0=xt.PROTON_MASS_EV, p0c=1e10)
    for name, element in families.items():
        if element.strength_key:
            line.vars[knob(name)] = element.strength
            part, strength = line.element_refs[_key(name)], line.vars[knob(name)]
            if element.length:
                setattr(part, element.strength_key, strength)
            else:
                part.knl[int(element.strength_key[1])] = strength
    return line


def _key(name: str) -> str:
    return f"element.{name}"


def _slices(element: Element) -> int:
    """Xsuite counts phase from one element to the next, and would miss a turn inside one.

    An even count also puts a row at the magnet's middle, where beta peaks.
    """
    if element.strength_key != "k1":
        return 1
    phase = math.hypot(element.angle, math.sqrt(abs(element.strength)) * element.length)
    return min(2 * max(1, math.ceil(phase / _SLICE_PHASE / 2)), _MOST_SLICES)


def _part(element: Element, slices: int) -> Any:
    length = element.length / slices
    if element.type in MULTIPOLES:
        if not length:
            return xt.Multipole(knl=[0, 0, 0, 0])
        return getattr(xt, element.type.capitalize())(length=length)
    if element.type == "bend":
        return xt.Bend(length=length, angle=element.angle / slices)
    if element.type == "drift":
        return xt.Drift(length=length)
    if element.type == "aperture":
        return xt.LimitEllipse(a=element.radius, b=element.radius)
    return xt.Marker()
