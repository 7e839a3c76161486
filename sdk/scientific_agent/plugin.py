"""A plugin: what it is given, and what it gives back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Table:
    """The columns that the study is about, by their names in the table's header."""

    target: str
    features: list[str]
    uncertainty: str | None = None


def _unwatched(fraction: float, message: str) -> None:
    pass


@dataclass(frozen=True)
class Call:
    """One job. A test can make its own: `Call("my.capability", {"x": 1})`."""

    capability: str
    inputs: dict[str, Any] = field(default_factory=dict)
    """Already checked against the capability's `input_schema`."""
    artifacts: dict[str, Path] = field(default_factory=dict)
    """A copy of each artifact input."""
    workspace: Path = field(default_factory=Path.cwd)
    """The job's own folder, and the working directory while it runs."""
    seconds_left: float = math.inf
    """The time that the job had when it began. When that is up, its process is ended."""
    seed: int = 0
    table: Table | None = None
    on_progress: Callable[[float, str], None] = field(default=_unwatched, repr=False)

    def progress(self, fraction: float, message: str = "") -> None:
        """Tells whoever is watching how far the job is, from 0 to 1."""
        self.on_progress(fraction, message)


@dataclass(frozen=True)
class Artifact:
    """A file in the workspace, to be kept in the record."""

    path: str | Path
    type: str = "file"
    name: str | None = None
    """By default, the file's name."""


@dataclass(frozen=True)
class Result:
    outputs: Mapping[str, Any] = field(default_factory=dict)
    """JSON values; NumPy's numbers and arrays count."""
    metrics: Mapping[str, float] = field(default_factory=dict)
    """Finite, and each named in the capability's `metric_outputs`."""
    artifacts: Sequence[Artifact] = ()


class PluginError(Exception):
    """Fails the job with exactly these words, and no traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class ScientificPlugin(ABC):
    """Made once in each worker, with no arguments, and given one job at a time."""

    @abstractmethod
    def execute(self, call: Call) -> Result: ...
