"""Every block of the manual is run as it stands, in its page's order, or listed in `unrun`."""

import asyncio
import json
import math
import shlex
import subprocess
import sys

import pytest
from conftest import EXAMPLES
from manual import PAGES
from mcp import Client, StdioServerParameters
from unrun import UNRUN


def start_a_server(reader, text):
    (settings,) = json.loads(text)["mcpServers"].values()
    assert settings["command"] == "scientific-agent"
    args = [it.replace("/home/me/data", "examples") for it in settings["args"]]
    server = StdioServerParameters(
        command=reader.app.binary, args=args, env=reader.app.env, cwd=reader.folder
    )

    async def tools():
        async with Client(server) as client:
            return {it.name for it in (await client.list_tools()).tools}

    assert set() < asyncio.run(tools()) <= set(PAGES["docs/mcp.md"].spans)


def compare_with_a_summary(reader, text):
    def check(shown, real):
        if isinstance(shown, dict):
            for key, value in shown.items():
                check(value, real[key])
        elif isinstance(shown, list):
            check(shown[0], real[0])
        else:
            assert isinstance(real, str) == isinstance(shown, str)

    check(json.loads(text), reader.app.json("run", "--example", "planets"))


def check_a_log(reader, text):
    run = reader.app.json("run", "--example", "planets")
    log = reader.folder / "data/runs" / run["run_id"] / "events/events.jsonl"
    printed = subprocess.check_output([sys.executable, "-c", text, log], text=True)
    assert printed.strip() == run["log_digest"]


def fit_each_formula(reader, text):
    laws = {
        "t,y": lambda t: 3 * math.exp(-t / 2) + 1,
        "S,y": lambda s: 4 * s**2 / (9 + s**2),
        "θ,I": lambda angle: 2 * math.cos(angle - 0.3) ** 2,
    }
    for formula, (header, law) in zip(text.splitlines(), laws.items(), strict=True):
        rows = [f"{it / 10},{law(it / 10)}" for it in range(1, 61)]
        reader.save("t.csv", "\n".join([header, *rows]))
        run = reader.app.json("ask", "", "--attach", "t.csv", "--formula", formula)
        assert run["metrics"]["r2"] > 0.999999


def as_plugin(reader, **classes):
    """The reference's classes in one folder, with a manifest to match."""
    blocks = PAGES["docs/plugin-reference.md"].blocks
    capability = {"name": "lab.model.run", "description": "Runs."}
    manifest = {
        "id": "lab.model",
        "name": "Model",
        "version": "1.4.0",
        "description": "A model.",
        "category": "domain",
        "entrypoint": "model:Model",
        "capabilities": [capability | {"metric_outputs": ["drift"]}],
    }
    (reader.folder / "lab").mkdir(exist_ok=True)
    reader.save("lab/plugin.json", json.dumps(manifest | classes))
    code = [it.text for it in blocks if it.language == "python"]
    reader.save("lab/model.py", "".join(code))


def run_the_plugin(reader, _):
    as_plugin(reader)
    reader.app.plan("./lab", ("lab.model.run", {"mass": 1})).succeeded()
    assert "in kg" in reader.app.plan("./lab", ("lab.model.run", {"mass": 0})).failure


def run_the_reasoner(reader, _):
    as_plugin(reader, reasoner="model:Scan")
    reader.app.study(
        plugins=["./lab"],
        acceptance=[{"metric": "drift", "at_most": 0}],
        reasoner={"provider": "plugin"},
    ).succeeded()


# The blocks that are neither commands, nor a study, nor a file to save.
SPECIAL = {
    "docs/cli.md": {"{": compare_with_a_summary},
    "docs/formats.md": {"import hashlib": check_a_log},
    "docs/formulas.md": {"A*exp": fit_each_formula},
    "docs/mcp.md": {'{"mcpServers"': start_a_server},
    "docs/plugin-reference.md": {
        "from scientific_agent import Artifact": run_the_plugin,
        "from scientific_agent import Briefing": run_the_reasoner,
    },
}


def follow(reader, page):
    """Gives what the last commands printed."""
    unrun, special = tuple(UNRUN.get(page.name, ())), SPECIAL.get(page.name, {})
    printed = ""
    for block in page.blocks:
        if block.language == "sh":
            lines = [
                # A command that cannot be run must at least have the flags that it shows.
                shlex.join([*shlex.split(it, comments=True), "--help"])
                if it.startswith(unrun)
                else it
                for it in commands(block)
                if it.startswith("scientific-agent") or not it.startswith(unrun)
            ]
            printed = reader.type("\n".join(lines))
        elif block.text.startswith(unrun):
            if block.language == "yaml":
                reader.request("/studies/read?name=study.yaml", block.text.encode())
        elif block.title:
            change = reader.edit if block.language == "diff" else reader.save
            change(block.title, block.text)
        elif block.language == "yaml":
            reader.run(block.text)
        else:
            known = [it for it in special if block.text.startswith(it)]
            assert known, f"Run this block, or list it in unrun.py:\n{block.text}"
            special[known[0]](reader, block.text)
    return printed


def commands(block):
    return block.text.replace("\\\n", "").splitlines()


FOLLOWED_BELOW = ["docs/api.md", "docs/plugins.md", "docs/writing-a-plugin.md"]


@pytest.mark.parametrize(
    "name",
    [name for name, it in PAGES.items() if it.blocks and name not in FOLLOWED_BELOW],
)
def test_a_page_can_be_followed(reader, name):
    follow(reader, PAGES[name])


def test_the_api_s_example_ends_with_a_formula(reader):
    printed = follow(reader, PAGES["docs/api.md"])
    assert "distance" in json.loads(printed[printed.rindex("\n{\n") :])["formula"]


def test_a_zip_is_installed_as_the_page_on_plugins_says(reader):
    as_plugin(reader)
    reader.app.json("plugin", "pack", "lab")
    follow(reader, PAGES["docs/plugins.md"])
    assert reader.app.json("plugin", "show", "lab.model")["state"] == "Enabled"


def test_the_tutorial_ends_with_an_updated_plugin(reader):
    follow(reader, PAGES["docs/writing-a-plugin.md"])
    run = reader.run("capabilities: [tutorial.oscillator.simulate]")
    assert run.summary["capabilities"][0]["version"] == "1.1.0"
    plugin = reader.app.json("plugin", "show", "tutorial.oscillator")
    assert plugin["state"] == "Enabled"


def test_the_tutorial_s_listings_are_the_example_s_files():
    blocks = PAGES["docs/writing-a-plugin.md"].blocks
    listed = {it.title: it.text for it in blocks if it.title and it.language != "diff"}
    files = [it for it in (EXAMPLES / "oscillator").iterdir() if it.is_file()]
    assert listed == {
        f"oscillator/{it.name}": it.read_text(encoding="utf-8") for it in files
    }


def test_all_that_is_listed_is_still_in_the_manual():
    for name, starts in [*UNRUN.items(), *SPECIAL.items()]:
        lines = [line for block in PAGES[name].blocks for line in commands(block)]
        for start in starts:
            assert any(it.startswith(start) for it in lines), (name, start)
