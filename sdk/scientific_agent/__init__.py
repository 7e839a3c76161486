"""What Scientific Agent plugins import."""

from .plugin import Artifact, Call, PluginError, Result, ScientificPlugin, Table
from .reasoner import (
    Ask,
    Briefing,
    Finish,
    Job,
    Move,
    Problem,
    Reasoner,
    Run,
    Step,
    StoredArtifact,
)

__all__ = [
    "Artifact",
    "Ask",
    "Briefing",
    "Call",
    "Finish",
    "Job",
    "Move",
    "PluginError",
    "Problem",
    "Reasoner",
    "Result",
    "Run",
    "ScientificPlugin",
    "Step",
    "StoredArtifact",
    "Table",
]
