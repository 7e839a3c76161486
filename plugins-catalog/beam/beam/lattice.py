"""A ring as the person describes it: one period of elements, repeated."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from scientific_agent import Call, PluginError

MULTIPOLES = {"quadrupole": "k1", "sextupole": "k2", "octupole": "k3"}
"""The key of each one's strength. A thin one has the integrated strength, such as `k1l`."""


@dataclass(frozen=True)
class Element:
    name: str
    type: str
    length: float = 0.0
    strength: float = 0.0
    angle: float = 0.0
    radius: float = 0.0

    @property
    def strength_key(self) -> str | None:
        if self.type in MULTIPOLES:
            return MULTIPOLES[self.type] + ("" if self.length else "l")
        return "k1" if self.type == "bend" else None

    def required_keys(self) -> list[str]:
        if self.type in MULTIPOLES:
            return [str(self.strength_key)]
        keys = {
            "drift": ["length"],
            "bend": ["length", "angle"],
            "aperture": ["radius"],
        }
        return keys.get(self.type, [])

    def as_input(self) -> dict[str, Any]:
        sizes = {key: getattr(self, key) for key in ("length", "angle", "radius")}
        needed = self.required_keys()
        given = {key: value for key, value in sizes.items() if value or key in needed}
        if self.strength_key:
            given[self.strength_key] = self.strength
        return {"name": self.name, "type": self.type, **given}


@dataclass(frozen=True)
class Lattice:
    period: list[Element]
    repeat: int

    def families(self) -> dict[str, Element]:
        """Elements of one name are equal, and are varied together."""
        return {element.name: element for element in self.period}

    def with_strengths(self, strengths: Mapping[str, float]) -> "Lattice":
        period = [
            replace(it, strength=strengths.get(it.name, it.strength))
            for it in self.period
        ]
        return Lattice(period, self.repeat)

    def as_inputs(self) -> dict[str, Any]:
        return {
            "elements": [it.as_input() for it in self.period],
            "repeat": self.repeat,
        }


def read_lattice(call: Call) -> Lattice:
    inputs = call.inputs
    if "repeat" in inputs and "elements" not in inputs:
        raise PluginError(
            "`repeat` goes with `elements`.", "A FODO ring has `fodo.cells`."
        )
    if "fodo" in inputs:
        if "elements" in inputs:
            raise PluginError(
                "Both `fodo` and `elements` are given.", "Keep one of them."
            )
        return _fodo(inputs["fodo"])
    if "elements" not in inputs:
        if "lattice" not in call.artifacts:
            raise PluginError(
                "There is no lattice.",
                "Give `fodo` or `elements`, or run physics.beam.match first.",
            )
        inputs = json.loads(call.artifacts["lattice"].read_bytes())
    return Lattice(_period(inputs["elements"]), int(inputs.get("repeat", 1)))


def _period(entries: list[dict[str, Any]]) -> list[Element]:
    period = [_element(entry, place) for place, entry in enumerate(entries, 1)]
    known: dict[str, Element] = {}
    for element in period:
        if known.setdefault(element.name, element) != element:
            raise PluginError(
                f"Two different elements are named `{element.name}`.",
                "Elements of one name are a family and must be equal. Rename one.",
            )
    return period


def _element(entry: Mapping[str, Any], place: int) -> Element:
    kind = entry["type"]
    element = Element(
        entry.get("name", f"{kind}.{place}"), kind, entry.get("length", 0.0)
    )
    required = set(element.required_keys())
    optional = {"length"} if kind in MULTIPOLES else {"k1"} if kind == "bend" else set()
    given = entry.keys() - {"name", "type"}
    faults = [
        *(f"needs `{key}`" for key in sorted(required - given)),
        *(f"cannot have `{key}`" for key in sorted(given - required - optional)),
    ]
    if kind == "bend" and entry.get("length") == 0:
        faults.append("needs a `length` above zero")
    if faults:
        raise PluginError(
            f"Element {place} ({kind}) {' and '.join(faults)}.",
            "A drift has `length`, a bend `length` and `angle`, an aperture `radius`. A "
            "multipole has `length` with `k1`, `k2` or `k3`, or else `k1l`, `k2l` or `k3l`.",
        )
    return replace(
        element,
        strength=entry.get(element.strength_key or "", 0.0),
        angle=entry.get("angle", 0.0),
        radius=entry.get("radius", 0.0),
    )


def _fodo(ring: Mapping[str, Any]) -> Lattice:
    cells = int(ring["cells"])
    thickness = ring.get("quadrupole_length", 0.0)
    gap = ring["cell_length"] / 2 - thickness
    if gap <= 0:
        raise PluginError(
            "The two quadrupoles do not fit in the cell.",
            "Make `quadrupole_length` less than half of `cell_length`.",
        )
    bent = gap * ring.get("bend_share", 0.5)
    drift = Element("drift", "drift", (gap - bent) / 2)
    bends = [Element("bend", "bend", bent, angle=math.pi / cells)] if bent else []
    aperture = ring.get("aperture")
    pipe = [Element("pipe", "aperture", radius=aperture)] if aperture else []

    def half(letter: str, focal_length: float) -> list[Element]:
        strength = 1 / (focal_length * (thickness or 1))
        quadrupole = Element(f"q{letter}", "quadrupole", thickness, strength)
        sextupole = Element(f"s{letter}", "sextupole")
        return [quadrupole, sextupole, *pipe, drift, *bends, drift]

    focusing = ring["focal_length"]
    defocusing = ring.get("defocusing_focal_length", focusing)
    return Lattice([*half("f", focusing), *half("d", -defocusing)], cells)
