"""A directory plugin's own reasoner: what it is shown, and what it may answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .plugin import Table


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    hint: str


@dataclass(frozen=True)
class Job:
    id: str
    capability: str
    state: str
    """`running`, `succeeded`, `failed` or `interrupted`."""
    inputs: dict[str, Any]
    outputs: dict[str, Any]
    metrics: dict[str, float]
    artifacts: list[str]
    """The ids of the artifacts that it made."""
    problem: Problem | None


@dataclass(frozen=True)
class StoredArtifact:
    id: str
    name: str
    type: str


@dataclass(frozen=True)
class Briefing:
    """The public part of the run so far."""

    goal: str = ""
    seed: int = 0
    table: Table | None = None
    capabilities: list[str] = field(default_factory=list)
    decisions: int = 0
    """How many have been made."""
    jobs: list[Job] = field(default_factory=list)
    """The latest 200, oldest first."""
    artifacts: list[StoredArtifact] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Why calls of the latest decision were refused or failed."""
    notes: list[str] = field(default_factory=list)
    """People's notes and answers."""
    metrics: dict[str, float] = field(default_factory=dict)
    """Those of the best result."""
    criteria_met: bool = False
    """Whether there are criteria, and the best result meets them all."""
    steps_left: int = 0
    seconds_left: float = 0.0


@dataclass(frozen=True)
class Step:
    """One call of a capability."""

    capability: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    artifacts: Mapping[str, str] = field(default_factory=dict)
    """Input name to an artifact's id or name. One left out gets the newest of its type."""
    sweep: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """One job for each point of this grid of inputs, gathered as `sweep.csv`."""


@dataclass(frozen=True)
class Run:
    """Runs the steps, concurrently."""

    reason: str
    steps: Sequence[Step]


@dataclass(frozen=True)
class Ask:
    """Waits for a person, whose answer arrives in `notes`."""

    question: str


@dataclass(frozen=True)
class Finish:
    """Ends the run. The Runtime then says whether it succeeded."""

    reason: str


Move = Run | Ask | Finish


class Reasoner(ABC):
    """Decides from the briefing alone: any decision may be put to a fresh instance."""

    @abstractmethod
    def decide(self, briefing: Briefing) -> Move: ...
