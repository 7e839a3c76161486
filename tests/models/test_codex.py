"""The real Codex CLI, with an empty home of its own and a scripted model on loopback."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

VERSION = "0.177"


class Responses(BaseHTTPRequestHandler):
    """Plays `server.script`: each item is an HTTP status, or an item of output."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        sent, script = self.server.sent, self.server.script
        item = script[min(len(sent), len(script) - 1)]
        sent.append(json.loads(body))
        if isinstance(item, int):
            self.send_error(item)
            return
        usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
        events = [
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r", "usage": usage}},
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())


@pytest.fixture(scope="module")
def codex(cache):
    prefix = cache / f"codex-{VERSION}"
    program = prefix / "node_modules" / ".bin" / "codex"
    if not program.exists():
        install = [shutil.which("npm"), "install", "--prefix", prefix]
        subprocess.run([*install, f"@openai/codex@{VERSION}"], check=True)
    return program


@pytest.fixture
def server(app, codex):
    with ThreadingHTTPServer(("127.0.0.1", 0), Responses) as server:
        server.sent, server.url = [], f"http://127.0.0.1:{server.server_port}"
        home = app.folder / "codex"
        home.mkdir()
        app.env |= {"SCIENTIFIC_AGENT_CODEX": str(codex), "CODEX_HOME": str(home)}
        # Whatever else Codex might fetch comes to this server too, which lets nothing through.
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"):
            value = "127.0.0.1" if name == "NO_PROXY" else server.url
            app.env |= {name: value, name.lower(): value}
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def decide(action, *capabilities, message=""):
    calls = [{"capability": it, "inputs": [], "artifacts": []} for it in capabilities]
    decision = {"reason": "Next.", "action": action, "calls": calls, "message": message}
    content = [{"type": "output_text", "text": json.dumps(decision)}]
    return {"type": "message", "role": "assistant", "content": content}


def study(app, server, *script):
    server.script = script
    return app.study_a_line(reasoner={"provider": "codex-cli", "base_url": server.url})


def test_codex_drives_a_study_with_no_tools(app, server):
    run, events = study(
        app,
        server,
        decide("call", "ml.symbolic_regression"),
        decide("call", "evaluation.regression"),
        decide("finish", message="A line, scored on {{metrics.sealed_rows}} rows."),
    )

    assert run["state"] == "SUCCEEDED", run
    assert run["budget"]["tokens"]["used"] == 3300
    report = Path(run["result"]["report"]).read_text(encoding="utf-8")
    assert ">16</strong> rows." in report
    reserved = [it["reserved"] for it in events if it["type"] == "model_called"]
    for request, most in zip(server.sent, reserved, strict=True):
        offers = [request, *request["input"]]
        assert not any(it.get("tools") for it in offers)
        assert request["text"]["format"]["strict"]
        text = json.dumps(request, ensure_ascii=False)
        assert "You are a careful scientist" in text
        assert "Find how y depends on x." in text
        assert len(text.encode()) < most["tokens"]


def test_codex_runs_no_command_that_its_model_asks_for(app, server):
    secret = app.folder / "secret.txt"
    secret.write_text("marmalade")
    command = {
        "type": "function_call",
        "call_id": "c",
        "name": "exec_command",
        "arguments": json.dumps({"cmd": f"cat {secret}"}),
    }
    study(app, server, command, decide("finish"))

    outputs = [it["output"] for it in server.sent[1]["input"] if "output" in it]
    assert outputs == ["unsupported call: exec_command"]
    assert "marmalade" not in json.dumps(server.sent)


def test_codex_without_a_login_pauses_the_run(app, server):
    run, _ = study(app, server, 401)

    assert run["state"] == "PAUSED", run
    assert "codex login" in run["problem"]["hint"]
    assert run["budget"]["tokens"]["used"] == 0
