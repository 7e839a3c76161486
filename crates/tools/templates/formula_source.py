"""Applies a frozen formula, under file-predictor-v1. Needs nothing but Python."""

import argparse
import csv
import json
import math
from pathlib import Path

NAMES = {**vars(math), "abs": abs, "__builtins__": {}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--model", "--input", "--output"):
        parser.add_argument(flag, type=Path, required=True)
    args = parser.parse_args()
    model = json.loads(args.model.read_bytes())
    formula = compile(model["formula"], "formula", "eval")
    with (
        args.input.open(newline="", encoding="utf-8-sig") as rows,
        args.output.open("w", newline="", encoding="utf-8") as output,
    ):
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(["prediction"])
        for row in csv.DictReader(rows):
            try:
                values = {name: float(row[name]) for name in model["features"]}
                writer.writerow([float(eval(formula, NAMES, values))])
            except (ArithmeticError, TypeError, ValueError):
                # A cell is missing, or the formula has no real value there.
                writer.writerow([""])


if __name__ == "__main__":
    main()
