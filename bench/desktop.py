"""The desktop app's launch, a very long run, and its cost when idle. Linux only.

    xvfb-run -a -s "-screen 0 1600x1000x24" dbus-run-session -- python bench/desktop.py FOLDER

`SCIENTIFIC_AGENT` names a release binary, with the app beside it. FOLDER is filled with runs on
first use. The app is driven through WebKitWebDriver. Exits with 1 if a figure misses its target.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from product import command, product, run_study

RUNS, STEPS, ROUNDS = 1000, 33_400, 5
SETTLING_SECONDS, IDLE_SECONDS = 45, 30
TARGETS = {
    "launch, s": 1,
    "long run, s": 0.5,
    "idle, MiB": 350,
    "idle after the long run, MiB": 350,
}
WAITING = "reasoner: {provider: plan, steps: [{ask: Shall I go on}]}"
# Clicks `link` if there is one, and gives the clock before that and after `ready` has been drawn.
UNTIL = """
const [link, ready, done] = arguments, began = Date.now();
if (link) document.querySelector(link).click();
(function look() {
  if (!ready.every((it) => document.querySelector(it))) return setTimeout(look, 4);
  requestAnimationFrame(() => setTimeout(() => done([began / 1000, Date.now() / 1000])));
})();
"""
# Scrolls the timeline by `pixels` in each frame for 5 s, and gives the frames' milliseconds.
SCROLL = """
const [pixels, done] = arguments, list = document.querySelector("main .virtual"), frames = [];
list.scrollTop = list.scrollHeight / 2;
let last;
const until = performance.now() + 5500;
setTimeout(requestAnimationFrame, 500, function frame() {
  if (last) frames.push(performance.now() - last);
  last = performance.now();
  list.scrollTop += pixels;
  last < until ? requestAnimationFrame(frame) : done(frames);
});
"""


def fill(folder: Path) -> list[str]:
    """Gives the ids of the long run and of one that waits. The list shows both, as the newest."""
    if not (folder / "data").exists():
        folder.mkdir(parents=True, exist_ok=True)
        example = (
            Path(__file__).resolve().parent.parent / "examples/studies/planets.yaml"
        )
        for _ in range(RUNS - 2):
            product(folder, "run", example)
        (folder / "waiting.yaml").write_text(WAITING)
        asking = command(folder, "run", folder / "waiting.yaml")
        subprocess.run(asking, capture_output=True, check=False)
        steps = [
            {"capability": "toy.evaluate", "inputs": {"x": x}} for x in range(STEPS)
        ]
        run_study(
            folder, {"goal": "Long", "reasoner": {"provider": "plan", "steps": steps}}
        )
    runs = product(folder, "list")[1]
    assert len(runs) == RUNS and runs[0]["seq"] >= 100_000, "give a new folder"
    return [it["run_id"] for it in runs[:2]]


def post(url: str, body: object) -> Any:
    with build_opener(ProxyHandler({})).open(
        Request(url, json.dumps(body).encode())
    ) as reply:
        return json.load(reply)["value"]


class App:
    def __init__(self, driver: int, address: str, program: Path) -> None:
        self.driver, self.launched = driver, time.time()
        wanted = {"webkitgtk:browserOptions": {"binary": str(program), "args": []}}
        session = post(f"{address}/session", {"capabilities": {"alwaysMatch": wanted}})
        self.url = f"{address}/session/{session['sessionId']}"

    def run(self, script: str, *arguments: object) -> list[float]:
        return list(
            post(f"{self.url}/execute/async", {"script": script, "args": arguments})
        )

    def open(self, link: str, ready: str) -> float:
        began, ended = self.run(UNTIL, link, [ready])
        return ended - began

    def processes(self) -> list[Path]:
        """The app and its webview's processes."""
        found = [Path(f"/proc/{self.driver}")]
        for process in found:
            for children in process.glob("task/*/children"):
                found += [Path("/proc", it) for it in children.read_text().split()]
        return found[1:]

    def mebibytes(self) -> float:
        texts = [(it / "smaps_rollup").read_text() for it in self.processes()]
        return sum(int(it.split("Pss:")[1].split()[0]) for it in texts) / 1024

    def nanoseconds(self) -> dict[Path, int]:
        """The time that each thread has spent on a core."""
        stats = [
            stat for it in self.processes() for stat in it.glob("task/*/schedstat")
        ]
        return {it: int(it.read_text().split()[0]) for it in stats}

    def idle_share(self) -> float:
        """The percentage of a core that it uses, once it has settled."""
        time.sleep(SETTLING_SECONDS)
        before = self.nanoseconds()
        time.sleep(IDLE_SECONDS)
        spent = (now - before.get(it, 0) for it, now in self.nanoseconds().items())
        return sum(spent) / IDLE_SECONDS / 1e7


@contextmanager
def launched(folder: Path) -> Iterator[App]:
    cli = shutil.which(os.environ.get("SCIENTIFIC_AGENT", "scientific-agent"))
    assert cli, "SCIENTIFIC_AGENT names no program"
    env = dict(os.environ, TAURI_WEBVIEW_AUTOMATION="true", NO_AT_BRIDGE="1")
    for kind in ("data", "cache", "config"):
        env[f"SCIENTIFIC_AGENT_{kind.upper()}_DIR"] = str(folder / kind)
        env[f"XDG_{kind.upper()}_HOME"] = str(folder / "webview")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    driver = subprocess.Popen(
        ["WebKitWebDriver", f"--port={port}"],
        env=env,
        start_new_session=True,
        stderr=subprocess.DEVNULL,
    )
    try:
        time.sleep(1)
        program = Path(cli).resolve().with_name("scientific-agent-desktop")
        yield App(driver.pid, f"http://127.0.0.1:{port}", program)
    finally:
        os.killpg(driver.pid, signal.SIGKILL)
        driver.wait()


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    run, waiting = (f'a[href="/runs/{it}' for it in fill(folder))
    launches, opens, timelines, figures = [], [], [], {}
    for turn in range(ROUNDS):
        with launched(folder) as app:
            launches.append(
                app.run(UNTIL, None, ["#request", ".run"])[1] - app.launched
            )
            if is_last := turn == ROUNDS - 1:
                figures["idle, % of a core"] = app.idle_share()
                figures["idle, MiB"] = app.mebibytes()
            time.sleep(1)
            opens.append(app.open(f'{run}"]', ".verdict"))
            timelines.append(app.open(f'{run}/timeline"]', "main .virtual .entry"))
            if is_last:
                frames = sorted(app.run(SCROLL, 100))
                figures["frame, median ms"] = median(frames)
                figures["frame, 95th percentile ms"] = frames[len(frames) * 95 // 100]
                figures["with the long run, MiB"] = app.mebibytes()
                app.open(f'{waiting}"]', "main textarea")
                figures["idle on a waiting run, %"] = app.idle_share()
                figures["idle after the long run, MiB"] = app.mebibytes()
    for name, times in {
        "launch": launches,
        "long run": opens,
        "its timeline": timelines,
    }.items():
        figures[f"{name}, s"] = median(times)
        figures[f"{name}, worst s"] = max(times)
    for name, figure in figures.items():
        print(f"{name:30}{figure:8.2f}  {TARGETS.get(name, '')}")
    sys.exit(any(figures[name] > target for name, target in TARGETS.items()))


if __name__ == "__main__":
    main()
