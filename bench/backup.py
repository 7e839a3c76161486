"""A backup of 1 GiB of mixed artifacts, beside `zip -r` plus `sha256sum`. Linux only.

Exits with 1 unless it is twice as fast, at most 15% larger, and under 100 MiB of memory.
"""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from product import command, measured, run_study

MIB = 1 << 20
RANDOM = random.Random(0)


def numbers() -> bytes:
    return ",".join(f"{RANDOM.gauss(0, 1):.6g}" for _ in range(64)).encode() + b"\n"


def log_line() -> bytes:
    step, loss = RANDOM.randrange(10**6), RANDOM.random()
    return f'{{"level": "info", "step": {step}, "loss": {loss:.4f}}}\n'.encode()


def noise() -> bytes:
    return RANDOM.randbytes(1 << 16)


def fill(path: Path, size: int, part: Callable[[], bytes]) -> None:
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(part())


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        mix = [(numbers, 4, 96), (log_line, 32, 8), (noise, 3, 128)]
        inputs = {}
        for part, count, size in mix:
            for n in range(count):
                name = f"{part.__name__}{n}"
                inputs[name] = f"{name}.bin"
                fill(folder / inputs[name], size * MIB, part)
        run_study(folder, {"inputs": inputs, "capabilities": ["toy.evaluate"]})
        data = folder / "data"
        script = "zip -qr ../peer.zip runs reports && sync ../peer.zip"
        script += " && find runs reports -type f -exec sha256sum {} +"
        theirs, _ = measured(["sh", "-c", f'cd "$0" && {script}', str(data)])
        ours, memory = measured(command(folder, "backup"))
        size = next((data / "exports/backups").iterdir()).stat().st_size
        larger = size / (folder / "peer.zip").stat().st_size - 1
    print(f"{ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f}x")
    print(f"{size / MIB:.0f} MiB, {larger:+.1%}; {memory:.0f} MiB of memory")
    raise SystemExit(int(theirs < 2 * ours or larger > 0.15 or memory >= 100))


if __name__ == "__main__":
    main()
