"""A published predictor as a plugin. This file is the same in every one."""

import csv
import json
import math
import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

from generated_script import run
from scientific_agent import Artifact, Call, PluginError, Result, ScientificPlugin

HERE = Path(__file__).parent
TOOL = json.loads((HERE / "plugin.json").read_bytes())["tool"]
INPUTS, OUTPUT = TOOL["card"]["inputs"], TOOL["card"]["output"]
ADDED = [f"{OUTPUT['name']}_predicted", "in_domain", "why_outside"]
RESULT = Path("predictions.csv")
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
        added = []
        for cells, is_predicted in zip(features, usable):
            value = next(predicted) if is_predicted else ""
            flaws = list(filter(None, map(flaw, INPUTS, cells)))
            flaws = flaws or ([] if value else ["the model gives no value"])
            added.append([value, str(not flaws).lower(), inert("; ".join(flaws))])
        if original := call.artifacts.get("as_written"):
            add_to_original(original, added)
        else:
            names = list(unused(ADDED, header))
            header |= zip(names, (is_text(OUTPUT), True, True))
            write(RESULT, header, [row + more for row, more in zip(rows, added)])
        outside = sum(row[1] == "false" for row in added)
        return Result(
            outputs={"rows": len(rows), "outside_domain": outside},
            artifacts=[Artifact(RESULT, type="file" if original else "table")],
        )


def add_to_original(path: Path, added: list[list[str]]) -> None:
    """The person's own headers and cells stay as they are, so that the rows can be joined back."""
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = (
            [inert_unless_number(it) for it in row] for row in csv.reader(file)
        )
    if len(rows) != len(added):
        raise PluginError("`as_written` has other rows than `table`.")
    unit = f" ({OUTPUT['unit']})" if OUTPUT["unit"] else ""
    header += list(unused([ADDED[0] + unit, *ADDED[1:]], header))
    with RESULT.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([header, *(row + more for row, more in zip(rows, added))])


def unused(names: Iterable[str], taken: Container[str]) -> Iterator[str]:
    for name in names:
        while name in taken:
            name += "_"
        yield name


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
    run("predictor", source, "--model", model, "--input", given, "--output", made)
    with made.open(newline="", encoding="utf-8-sig") as file:
        cells = [row["prediction"] for row in csv.DictReader(file)]
    if len(cells) != len(rows):
        raise PluginError(f"The predictor gave {len(cells)} rows for {len(rows)}.")
    yield from map(inert if is_text(OUTPUT) else finite, cells)


def finite(cell: str) -> str:
    return cell.strip() if cell and math.isfinite(float(cell)) else ""


def inert(text: str) -> str:
    return "'" + text if text.startswith(ACTIVE) else text


def inert_unless_number(cell: str) -> str:
    return cell if re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?%?", cell) else inert(cell)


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
