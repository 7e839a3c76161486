"""The product at sizes well beyond the usual, each against its target. Linux only.

Needs pandas, and TMPDIR on a real disk with 10 GiB free. Exits with 1 if a target is missed.
Name some of the checks to run only those.
"""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import numpy as np
import pandas as pd
from product import command, measured, product, run_study

Finding = tuple[str, bool]
MIB = 1 << 20


def plan(*steps: dict[str, Any]) -> dict[str, Any]:
    return {"reasoner": {"provider": "plan", "steps": steps}}


def toy(**inputs: float) -> dict[str, Any]:
    return {"capability": "toy.evaluate", "inputs": {"x": 1, **inputs}}


def steps(folder: Path) -> Iterator[Finding]:
    """Sequential durable steps with 1 KiB of output each, with the whole process counted."""
    costs = []
    for count in (1_000, 10_000, 100_000):
        study = plan(*(toy(x=x, output_bytes=1024) for x in range(count)))
        (folder / "study.yaml").write_text(json.dumps(study))
        seconds, memory = measured(command(folder, "run", folder / "study.yaml"))
        costs.append(seconds / count)
        text = f"{count:,} steps: {costs[-1] * 1e6:.0f} µs each, {memory:.0f} MiB"
        yield text, costs[-1] < 1.5 * costs[0] and memory < 200
    run = product(folder, "list")[1][0]["run_id"]
    seconds, memory = measured(command(folder, "verify", run))
    yield f"the longest read back: {seconds:.2f} s, {memory:.0f} MiB", memory < 200


def listing(folder: Path) -> Iterator[Finding]:
    for _ in range(1000):
        run_study(folder, plan(toy()))
    times = [product(folder, "list")[0] for _ in range(11)]
    text = f"list of 1,000 runs: {median(times) * 1e3:.0f} ms; the first {times[0] * 1e3:.0f} ms"
    yield text, max(times) < 0.1
    product(folder, "storage", "clear-cache")
    yield (
        f"once, after clearing the cache: {product(folder, 'list')[0] * 1e3:.0f} ms",
        True,
    )


def artifact(folder: Path) -> Iterator[Finding]:
    with (folder / "big.bin").open("wb") as file:
        file.writelines(os.urandom(MIB) for _ in range(2048))
    study = plan(toy()) | {"inputs": {"big": "big.bin"}}
    (folder / "study.yaml").write_text(json.dumps(study))
    costs = {"stored": measured(command(folder, "run", folder / "study.yaml"))}
    run = product(folder, "list")[1][0]["run_id"]
    costs["verified"] = measured(command(folder, "verify", run))
    with serving(folder) as (connect, server):
        began, connection = time.perf_counter(), connect()
        connection.request("GET", f"/api/v1/runs/{run}/artifacts/a1/content")
        reply = connection.getresponse()
        assert sum(map(len, iter(lambda: reply.read(MIB), b""))) == 2048 * MIB
        status = Path(f"/proc/{server}/status").read_text().split("VmHWM:")[1]
        costs["served"] = time.perf_counter() - began, int(status.split()[0]) / 1024
    for done, (seconds, memory) in costs.items():
        yield f"2 GiB {done}: {seconds:.1f} s, {memory:.0f} MiB", memory < 100


def table(folder: Path) -> Iterator[Finding]:
    """The whole process, which also stores the file and a clean copy, beside pandas' two calls,
    both as a script and in a process that is already running."""
    values = np.random.default_rng(0).normal(10, 3, (1_000_000, 6))
    path = folder / "table.csv"
    np.savetxt(path, values, "%.9g", ",", header="a,b,c,d,e,f", comments="")
    study = plan({"capability": "data.profile"}) | {"inputs": {"table": "table.csv"}}
    script = f"import pandas; pandas.read_csv({str(path)!r}).describe()"
    ours, scripts, calls = [], [], []
    for _ in range(5):
        ours.append(run_study(folder, study)[0])
        scripts.append(measured([sys.executable, "-c", script])[0])
        began = time.perf_counter()
        pd.read_csv(path).describe()
        calls.append(time.perf_counter() - began)
    text = f"a million rows of 6, read and profiled: {median(ours):.2f} s"
    for peer, theirs in {"a pandas script": scripts, "its two calls": calls}.items():
        yield f"{text}; {peer} {median(theirs):.2f} s", median(ours) <= median(theirs)


def latency(folder: Path) -> Iterator[Finding]:
    """Twenty runs each record twenty steps a second, while four clients read as the app does."""
    with serving(folder) as (connect, _):
        study = plan(*[toy(sleep_seconds=0.05, output_bytes=1024)] * 600)
        runs = [ask(connect(), "POST", "/runs", study)["run_id"] for _ in range(20)]
        views = ("", "/overview", "/events?limit=100", "/jobs?limit=50")
        paths = ["/runs", *(f"/runs/{run}{view}" for run in runs for view in views)]

        def read(_client: int) -> list[float]:
            connection, times = connect(), []
            for path in paths * 8:
                began = time.perf_counter()
                ask(connection, "GET", path)
                times.append(time.perf_counter() - began)
                time.sleep(0.02)
            return times

        with ThreadPoolExecutor(4) as clients:
            times = [it for some in clients.map(read, range(4)) for it in some]
        assert all(it["state"] == "RUNNING" for it in ask(connect(), "GET", "/runs"))
    p99 = quantiles(times, n=100)[98]
    text = f"API with 20 runs active: median {median(times) * 1e3:.1f} ms, p99 {p99 * 1e3:.1f} ms"
    yield text, p99 < 0.05


@contextmanager
def serving(
    folder: Path,
) -> Iterator[tuple[Callable[[], http.client.HTTPConnection], int]]:
    arguments = command(folder, "serve", "--port", 0)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().split("//")[1].strip()
        try:
            yield lambda: http.client.HTTPConnection(address), server.pid
        finally:
            server.terminate()


def ask(
    connection: http.client.HTTPConnection, method: str, path: str, body: Any = None
) -> Any:
    connection.request(method, f"/api/v1{path}", body and json.dumps(body))
    reply = connection.getresponse()
    assert reply.status < 300, reply.read()
    return json.load(reply)


def main() -> None:
    all_met = True
    for check in (steps, listing, artifact, table, latency):
        if check.__name__ in (sys.argv[1:] or [check.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                for text, met in check(Path(folder)):
                    print(text, "" if met else "MISSED", flush=True)
                    all_met &= met
    raise SystemExit(not all_met)


if __name__ == "__main__":
    main()
