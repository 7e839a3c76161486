"""Finds the magnet strengths that give a ring the wanted tunes and chromaticities."""

from collections.abc import Mapping, Sequence

from scientific_agent import PluginError

from .lattice import Element, Lattice
from .optics import SUMMED, knob, optics_line, ring_metrics, twiss
from .toolkit import xt

_TOLERANCES = {"tune": 1e-7, "chromaticity": 1e-4}
_CORRECTORS = {"tune": "quadrupole", "chromaticity": "sextupole"}


def match(
    lattice: Lattice, targets: Mapping[str, float], vary: Sequence[str] | None
) -> dict[str, float]:
    """The new strength of each varied family."""
    varied = _varied(lattice, targets, vary)
    line = optics_line(lattice)
    start = twiss(line)
    if not start.dx.any() and all(it.type == "sextupole" for it in varied):
        raise PluginError(
            "Sextupoles change nothing here: the lattice has no dispersion.",
            "Add bends.",
        )
    optimiser = line.match(
        method="4d",
        particle_on_co=start.particle_on_co,
        solve=False,
        verbose=False,
        restore_if_fail=False,
        assert_within_tol=False,
        n_steps_max=25,
        vary=[
            xt.Vary(knob(it.name), step=_step(it, start.line_length)) for it in varied
        ],
        targets=[
            xt.Target(
                SUMMED[name],
                value / lattice.repeat,
                tol=_tolerance(name) / lattice.repeat / 2,
            )
            for name, value in targets.items()
        ],
    )
    optimiser.solve()
    strengths = {it.name: float(line[knob(it.name)]) for it in varied}

    reached = ring_metrics(
        lattice, twiss(optics_line(lattice.with_strengths(strengths)))
    )
    missed = [
        f"{name} reached {reached[name]:.6g}, not {value:g}"
        for name, value in targets.items()
        if abs(reached[name] - value) > _tolerance(name)
    ]
    if missed:
        raise PluginError(
            f"The match failed: {'; '.join(missed)} (varying {', '.join(strengths)}).",
            "Vary at least one family for each target. A FODO cell gives a tune under 0.5, and "
            "sextupoles act only where bends make dispersion.",
        )
    return strengths


def _kind(target: str) -> str:
    return target.split("_")[0]


def _tolerance(target: str) -> float:
    return _TOLERANCES[_kind(target)]


def _step(element: Element, period_length: float) -> float:
    """For derivatives: small against the lattice's own scale, and above the optics' noise."""
    order = int(str(element.strength_key)[1])
    share = 1e-5 if order == 1 else 1e-1
    return float(share / period_length**order / (element.length or 1))


def _varied(
    lattice: Lattice, targets: Mapping[str, float], vary: Sequence[str] | None
) -> list[Element]:
    magnets = {name: it for name, it in lattice.families().items() if it.strength_key}
    known = f"The magnets are: {', '.join(magnets)}."
    if vary is None:
        types = {_CORRECTORS[_kind(name)] for name in targets}
        if missing := types - {it.type for it in magnets.values()}:
            raise PluginError(
                f"The lattice has no {min(missing)} to match with.",
                f"Add some, or name other magnets in `vary`. {known}",
            )
        return [it for it in magnets.values() if it.type in types]
    for name in vary:
        if name not in magnets:
            raise PluginError(f"`vary` names `{name}`, which is no magnet here.", known)
    return [magnets[name] for name in vary]
