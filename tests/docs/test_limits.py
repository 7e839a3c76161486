"""The limits that docs/security.md states for ZIPs and MCP. tests/journeys has the others."""

import json
import subprocess
import zipfile

import pytest


@pytest.mark.parametrize(
    ("name", "part", "times", "limit"),
    [
        ("backup.json", b" " * 2**20, 257, "256 MiB"),
        ("ro-crate-metadata.json", b'{"a":0},' * 1000, 200, "250,000 values"),
    ],
    ids=["backup", "export"],
)
def test_a_zip_with_a_swollen_list_of_files_is_refused(app, name, part, times, limit):
    with zipfile.ZipFile(app.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, b"[" + part * times + b"0]", compresslevel=1)
    done = app.call("verify", "a.zip")
    assert done.returncode == 2 and limit in done.stderr


def test_an_mcp_message_over_16_mib_is_refused_and_the_server_goes_on(app):
    def ask(method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*app.command, "mcp"], text=True, **pipes) as server:
        client = {"name": "test", "version": "1"}
        ask(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={},
            clientInfo=client,
        )
        refusal = ask("tools/call", name="start_study", arguments={"goal": "x" * 2**24})
        assert refusal["error"]["message"] == "Invalid request"
        assert not ask("tools/call", name="list_runs")["result"]["isError"]
