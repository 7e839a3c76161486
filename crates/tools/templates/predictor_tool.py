"""A published predictor as a plugin. This file is the same in every one."""

import csv
import json
import math
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin

HERE = Path(__file__).parent
TOOL = json.loads((HERE / "plugin.json").read_bytes())["tool"]
INPUTS, OUTPUT = TOOL["card"]["inputs"], TOOL["card"]["output"]
ACTIVE = ("=", "+", "-", "@", "\t", "\r", "\n")
"""A text that starts so is stored behind an apostrophe, so that no spreadsheet runs it."""

Column = dict[str, Any]


class Tool(ScientificPlugin):
    def execute(self, call: Call) -> Result:
        header, rows = read(call.artifacts["table"])
        places = [place(it, header, call.inputs.get("columns", {})) for it in INPUTS]
        features = [[row[it] for it in places] for row in rows]
        usable = [all(map(is_usable, INPUTS, cells)) for cells in features]
        predicted = predict(it for it, ok in zip(features, usable) if ok)
        outside = 0
        for row, cells, is_predicted in zip(rows, features, usable):
            value = next(predicted) if is_predicted else ""
            flaws = list(filter(None, map(flaw, INPUTS, cells)))
            flaws = flaws or ([] if value else ["the model gives no value"])
            outside += bool(flaws)
            row += [value, str(not flaws).lower(), inert("; ".join(flaws))]
        added = {f"{OUTPUT['name']}_predicted": is_text(OUTPUT)}
        for name, text in (added | {"in_domain": True, "why_outside": True}).items():
            while name in header:
                name += "_"
            header[name] = text
        write(Path("predictions.csv"), header, rows)
        return Result(
            outputs={"rows": len(rows), "outside_domain": outside},
            artifacts=[Artifact("predictions.csv", type="table")],
        )


def place(column: Column, header: dict[str, bool], renamed: dict[str, str]) -> int:
    name = renamed.get(column["name"], column["name"])
    if name not in header:
        hint = f"It has {', '.join(header)}. The input `columns` says which is which."
        raise PluginError(f"The table has no column `{name}`.", hint)
    if header[name] and not is_text(column):
        raise PluginError(f"`{name}` holds text.", "The predictor needs numbers there.")
    return list(header).index(name)


def is_text(column: Column) -> bool:
    return bool(column["domain"]["type"] == "text")


def is_usable(column: Column, cell: str) -> bool:
    return bool(cell or column["may_be_missing"])


def flaw(column: Column, cell: str) -> str:
    """Why a value lies outside the validity domain, or nothing."""
    label, domain = column["label"], column["domain"]
    if not cell:
        return "" if column["may_be_missing"] else f"{label} is missing"
    if is_text(column):
        is_known = cell.removeprefix("'") in domain["values"]
        return "" if is_known else f"{label} has a value that was never seen"
    if float(cell) < domain["min"]:
        return f"{label} is below {domain['min']:g}"
    return f"{label} is above {domain['max']:g}" if float(cell) > domain["max"] else ""


def predict(features: Iterable[list[str]]) -> Iterator[str]:
    rows, given, made = list(features), Path("input.csv"), Path("output.csv")
    write(given, {it["name"]: is_text(it) for it in INPUTS}, rows)
    source, model = (HERE / TOOL["files"][it] for it in ("source", "model"))
    run(source, "--model", model, "--input", given, "--output", made)
    with made.open(newline="", encoding="utf-8-sig") as file:
        cells = [row["prediction"] for row in csv.DictReader(file)]
    if len(cells) != len(rows):
        raise PluginError(f"The predictor gave {len(cells)} rows for {len(rows)}.")
    yield from map(inert if is_text(OUTPUT) else finite, cells)


def run(*arguments: object) -> None:
    """Runs a script on this worker's own Python, with nothing more than it has."""
    bare = ["-S"] if sys.flags.no_site else []
    command = [sys.executable, "-B", *bare, *map(str, arguments)]
    if code := subprocess.run(command, check=False).returncode:
        raise PluginError(f"The predictor exited with code {code}.")


def finite(cell: str) -> str:
    return repr(float(cell)) if cell and math.isfinite(float(cell)) else ""


def inert(text: str) -> str:
    return "'" + text if text.startswith(ACTIVE) else text


def read(path: Path) -> tuple[dict[str, bool], list[list[str]]]:
    """Whether each column holds text, which its quotes in the header say; and the rows."""
    csv.field_size_limit(1 << 30)
    with path.open(newline="", encoding="utf-8") as file:
        names = file.readline().strip().split(",")
        return {it.strip('"'): it[0] == '"' for it in names}, list(csv.reader(file))


def write(path: Path, header: dict[str, bool], rows: list[list[str]]) -> None:
    def cell(text: str, quoted: bool) -> str:
        return '"' + text.replace('"', '""') + '"' if quoted else text

    with path.open("w", newline="", encoding="utf-8") as file:
        for row in [list(header), *rows]:
            file.write((",".join(map(cell, row, header.values())) or '""') + "\n")
