"""The real llama.cpp server. Its tiny model tests the wire and a lost Reasoner, not skill."""

import http.client
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).resolve().parent
CONTEXT = 4096
OUTPUT = 256


@pytest.fixture(scope="module")
def program(cache):
    prefix = cache / "llama.cpp"
    if not (prefix / "bin" / "llama-server").exists():
        assert shutil.which("micromamba"), (
            "This test installs llama.cpp with micromamba."
        )
        create = ["micromamba", "create", "--yes", "--prefix", prefix]
        channel = ["--override-channels", "-c", "conda-forge"]
        subprocess.run([*create, *channel, "llama.cpp=*=cpu*"], check=True)
    return prefix / "bin" / "llama-server"


@pytest.fixture(scope="module")
def weights(cache):
    file = cache / "smollm2-135m-instruct.gguf"
    if not file.exists():
        uv = shutil.which("uv") or HERE.parents[1] / ".tools" / "uv" / "bin" / "uv"
        packages = "--with=gguf,huggingface_hub,numpy,safetensors"
        partial = file.with_suffix(".partial")
        convert = [uv, "run", "--no-project", packages, HERE / "gguf_file.py", partial]
        subprocess.run(convert, check=True)
        partial.rename(file)
    return file


def is_ready(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@pytest.fixture
def url(program, weights):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --temp 0"
    with subprocess.Popen([program, "-m", weights, *options.split()]) as server:
        try:
            deadline = time.monotonic() + 300
            while not is_ready(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_a_lost_model_comes_to_a_clean_ending(app, url):
    reasoner = {
        "provider": "openai-compatible",
        "base_url": url,
        "model": "smollm2",
        "context_tokens": CONTEXT,
        "max_output_tokens": OUTPUT,
    }
    run, events = app.study_a_line(reasoner=reasoner, budget={"tokens": 30_000})

    assert run["state"] in ("SUCCEEDED", "FAILED"), run
    assert (run["problem"] or {}).get("code") != "internal"
    assert Path(run["result"]["report"]).is_file()
    called = [it for it in events if it["type"] == "model_called"]
    answered = [it for it in events if it["type"] == "model_answered"]
    assert len(called) == len(answered) > 0
    for request, reply in zip(called, answered, strict=True):
        # The server took the prompt and the schema, and its grammar held.
        assert reply["answer"]["kind"] != "failed", reply
        assert "JSON" not in reply["answer"].get("flaw", ""), reply
        assert OUTPUT < reply["usage"]["tokens"] <= CONTEXT
        assert reply["usage"]["tokens"] < request["reserved"]["tokens"]
    spent = sum(it["usage"]["tokens"] for it in answered)
    assert run["budget"]["tokens"]["used"] == spent <= 30_000
