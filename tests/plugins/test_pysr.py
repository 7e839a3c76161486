"""Real PySR: conda-forge's, which comes with Julia, and the catalog's, which downloads it."""

import json
import os
import random
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from conftest import ROOT, Run

pytestmark = pytest.mark.slow

PLUGIN = ROOT / "plugins-catalog" / "pysr"
PACKAGES = ["pysr=0.16.8", "julia=1.9", "python=3.11", "numpy<2", "scikit-learn<1.6"]


@pytest.fixture(scope="module")
def conda_python():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = cache / "scientific-agent-tests" / "pysr"
    if not (prefix / "share" / "pysr" / "depot").is_dir():
        assert shutil.which("micromamba"), "This test installs PySR with micromamba."
        create = ["micromamba", "create", "--yes", "--prefix", prefix]
        subprocess.run(
            [*create, "--override-channels", "-c", "conda-forge", *PACKAGES], check=True
        )
    return str(prefix / "bin" / "python")


@pytest.fixture
def closed_proxy():
    """A proxy that lets nothing through, and the hosts that it was asked for."""
    asked = []

    class Refuse(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            asked.append(self.path)
            self.send_error(502)

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def write_table(app, count):
    """SymPy or Julia has a meaning of its own for each of these names."""
    generator = random.Random(0)
    lines = ["N,gamma,lambda,x0,E"]
    for _ in range(count):
        n, gamma, length, unused = (generator.uniform(1, 5) for _ in range(4))
        n, length = n * 1e23, length * 1e-7
        lines.append(f"{n},{gamma},{length},{unused},{2.5e-25 * n * gamma / length}")
    (app.folder / "table.csv").write_text("\n".join(lines))


@pytest.mark.parametrize("rows", [120, 30], ids=["holdout", "cross-validated"])
def test_pysr_recovers_a_law(app, conda_python, rows):
    write_table(app, rows)
    app.env["SCIENTIFIC_AGENT_PYTHON"] = conda_python
    run = app.study(
        plugins=[PLUGIN], inputs={"table": "table.csv"}, target="E"
    ).succeeded()

    providers = {it["name"]: it["provider"] for it in run.summary["capabilities"]}
    assert providers["ml.symbolic_regression"] == "ml.pysr"
    # Cross-validation pools ten more searches, and an evolution can miss in one of them.
    assert run.metrics["r2"] > (0.999999 if rows >= 50 else 0.9)
    candidate = json.loads(run.text("formula.json"))
    assert candidate["formula"] in candidate["front"]
    far_outside = {"N": 7e25, "gamma": 300, "lambda_": 2e-9}
    law = 2.5e-25 * 7e25 * 300 / 2e-9
    assert eval(run.summary["result"]["formula"], far_outside) == pytest.approx(law)


def test_a_request_for_pysr_fails_usefully_when_julia_cannot_be_fetched(
    app, closed_proxy
):
    write_table(app, 60)
    app.json("plugin", "install", "ml.pysr")
    address, asked = closed_proxy
    app.env = {
        name: it for name, it in app.env.items() if not name.upper().endswith("_PROXY")
    }
    app.env |= {"HTTPS_PROXY": address, "HTTP_PROXY": address}

    request = "Find a formula for E with PySR"
    run = Run(app, app.json("ask", request, "--attach", "table.csv", "--target", "E"))

    assert "PySR could not download or start Julia" in run.failure
    assert "built-in search needs no download" in run.failure
    assert run.summary["result"]["formula"] is None
    assert any("julialang" in host for host in asked)
