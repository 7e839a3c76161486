"""Protocol v1's messages, to and from the SDK's types."""

import json
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from .plugin import Artifact, Call, PluginError, Result, Table
from .reasoner import Ask, Briefing, Finish, Job, Problem, Run, Step, StoredArtifact

MAX_MESSAGE_BYTES = 16 << 20

Message = dict[str, Any]
T = TypeVar("T")


def read_call(message: Message, on_progress: Callable[[float, str], None]) -> Call:
    return Call(
        capability=message["capability"],
        inputs=message["inputs"],
        artifacts={name: Path(path) for name, path in message["artifacts"].items()},
        workspace=Path(message["workspace"]),
        seconds_left=message["seconds_left"],
        seed=message["seed"],
        table=_table(message["table"]),
        on_progress=on_progress,
    )


def read_briefing(message: Message) -> Briefing:
    budget, checks = message["budget"], message["score"]["checks"]
    return Briefing(
        goal=message["goal"],
        seed=message["seed"],
        table=_table(message["table"]),
        capabilities=message["capabilities"],
        decisions=message["decisions"],
        jobs=[
            _pick(
                Job,
                job | {"problem": job["problem"] and _pick(Problem, job["problem"])},
            )
            for job in message["jobs"]
        ],
        artifacts=[_pick(StoredArtifact, it) for it in message["artifacts"]],
        problems=[_pick(Problem, it) for it in message["problems"]],
        notes=message["notes"],
        metrics=message["score"]["metrics"],
        criteria_met=bool(checks) and all(check["met"] for check in checks),
        steps_left=budget["steps"]["limit"] - budget["steps"]["used"],
        seconds_left=budget["seconds"]["limit"] - budget["seconds"]["used"],
    )


def write_result(value: object) -> Message:
    result = _expect(value, Result, "What `execute` returns")
    metrics = _mapping(result.metrics, "`metrics`")
    if not isinstance(result.artifacts, list | tuple):
        raise PluginError("`artifacts` must be a list of Artifact.")
    return {
        "outputs": _mapping(result.outputs, "`outputs`"),
        "metrics": {name: _metric(name, number) for name, number in metrics.items()},
        "artifacts": [_artifact(it) for it in result.artifacts],
    }


def write_move(move: object) -> Message:
    if isinstance(move, Run):
        steps = [_expect(step, Step, "Each of `steps`") for step in move.steps]
        return {
            "action": "call",
            "reason": move.reason,
            "calls": [vars(it) for it in steps],
        }
    if isinstance(move, Ask):
        return {"action": "ask", "question": move.question}
    if isinstance(move, Finish):
        return {"action": "finish", "reason": move.reason}
    raise PluginError(
        f"`decide` must return Run, Ask or Finish, not {type(move).__name__}."
    )


def encode(kind: str, body: Message) -> bytes:
    try:
        text = _ENCODER.encode({kind: body})
    except (TypeError, ValueError) as error:
        raise PluginError(
            f"The {kind} cannot be recorded: {_non_finite(body, '') or error}.",
            "Use finite numbers, text, lists, dicts and None.",
        ) from None
    line = text.encode(errors="replace") + b"\n"
    if len(line) > MAX_MESSAGE_BYTES:
        raise PluginError(
            f"The {kind} is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB.",
            "Write large data to a file in the workspace, and return it as an Artifact.",
        )
    return line


def _table(table: Message | None) -> Table | None:
    if table is None:
        return None
    sigma = table["uncertainty"]
    features = [it["name"] for it in table["features"]]
    return Table(table["target"]["name"], features, sigma and sigma["name"])


def _pick(kind: Any, message: Message) -> Any:
    return kind(**{it.name: message[it.name] for it in fields(kind)})


def _expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise PluginError(
            f"{what} must be of type {kind.__name__}, not {type(value).__name__}."
        )
    return value


def _mapping(value: object, what: str) -> Message:
    return dict(value) if isinstance(value, Mapping) else _expect(value, dict, what)


def _metric(name: str, value: Any) -> float:
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise PluginError(
        f"The metric `{name}` is {value!r:.80}.", "A metric must be a finite number."
    )


def _artifact(value: object) -> Message:
    artifact = _expect(value, Artifact, "Each of `artifacts`")
    path = os.fspath(artifact.path)
    return {
        "path": path,
        "type": artifact.type,
        "name": artifact.name or os.path.basename(path),
    }


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def _non_finite(value: object, place: str, within: tuple[int, ...] = ()) -> str | None:
    """Names the first NaN or infinity."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return f"`{place.lstrip('.')}` is {value}"
    if isinstance(value, dict | list | tuple) and id(value) not in within:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if found := _non_finite(item, f"{place}.{key}", (*within, id(value))):
                return found
    return None


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain)
