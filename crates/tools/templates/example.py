"""Applies the predictor in the ZIP above this folder to input.csv, and compares with expected.csv."""

import csv
import json
import math
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def predictions(path: Path) -> list[str]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [row["prediction"].removeprefix("'") for row in csv.DictReader(file)]


def agree(found: str, expected: str) -> bool:
    try:
        return math.isclose(float(found), float(expected), rel_tol=1e-9)
    except ValueError:
        return found == expected


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(next(HERE.parent.glob("*.zip"))) as package:
            package.extractall(scratch)
            files = json.loads(package.read("plugin.json"))["tool"]["files"]
        command = [sys.executable, files["source"], "--model", files["model"]]
        command += ["--input", str(HERE / "input.csv"), "--output", "output.csv"]
        subprocess.run(command, cwd=scratch, check=True)
        found = predictions(Path(scratch, "output.csv"))
    expected = predictions(HERE / "expected.csv")
    print("prediction", *found, sep="\n")
    if len(found) != len(expected) or not all(map(agree, found, expected)):
        sys.exit("These are not the predictions in expected.csv.")
    print("The same as in expected.csv.", file=sys.stderr)


if __name__ == "__main__":
    main()
