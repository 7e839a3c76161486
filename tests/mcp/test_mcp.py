"""The official MCP client against `scientific-agent mcp`."""

import asyncio
import json
import random

import pytest
from mcp import Client, StdioServerParameters


class Agent:
    """Keeps all that the server has said."""

    def __init__(self, client):
        self.client, self.heard = client, ""

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        self.heard += result.model_dump_json()
        assert not result.is_error, result
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        self.heard += result.model_dump_json()
        assert result.is_error, result
        return result.content[0].text

    async def do(self, run, capability, **call):
        calls = [{"capability": capability, **call}]
        return await self.call(
            "decide",
            run_id=run["run_id"],
            action="call",
            reason="Next: 99.9% sure.",
            calls=calls,
        )


@pytest.fixture
def drive(app):
    folder, draw = app.folder / "lab", random.Random(1)
    folder.mkdir()
    for name, count in (("t.csv", 80), ("few.csv", 12)):
        points = [(draw.uniform(0, 9), draw.random()) for _ in range(count)]
        rows = [f"{x},{z},{2 * x + 1 + draw.gauss(0, 0.1)}\n" for x, z in points]
        (folder / name).write_text("x,z,y\n" + "".join(rows))
    program, *flags = app.command
    arguments = [*flags, "mcp", "--allow-dir", str(folder)]
    server = StdioServerParameters(command=program, args=arguments, env=app.env)

    async def session(script):
        async with Client(server) as client:
            return await script(Agent(client))

    return lambda script: asyncio.run(session(script))


STUDY = {"goal": "How does y depend on x?", "attach": ["t.csv"]}


def test_an_agent_drives_a_study_to_success_and_never_sees_a_sealed_row(app, drive):
    async def script(agent):
        offered = (await agent.call("list_capabilities"))["capabilities"]
        assert "analysis.fit" in [it["name"] for it in offered]
        run = await agent.call("start_study", **STUDY, reasoner="external")
        assert (run["state"], run["awaits_decision"]) == ("WAITING", True)
        working = await agent.call("read_artifact", run_id=run["run_id"], artifact="t")
        assert len(working["text"].splitlines()) == 1 + 64

        for private in ("sealed.csv", "t.csv", "a1", "a2"):
            said = await agent.refused(
                "read_artifact", run_id=run["run_id"], artifact=private
            )
            assert "no public artifact" in said
            inputs = {"command": ["cat", "rows"]}
            run = await agent.do(
                run, "execution.local.run", inputs=inputs, artifacts={"rows": private}
            )
            assert run["briefing"]["problems"][0]["code"] == "unauthorised"
        inputs = {"command": ["cat", str(app.folder / "lab" / "t.csv")]}
        run = await agent.do(run, "execution.local.run", inputs=inputs)
        assert "Permission denied" in run["briefing"]["problems"][0]["message"]
        run = await agent.do(run, "toy.evaluate", inputs={"x": 1})
        assert "does not authorise" in run["briefing"]["problems"][0]["message"]

        await agent.do(run, "analysis.fit", sweep={"formula": ["a*x**2", "a*x"]})
        run = await agent.do(run, "analysis.fit", inputs={"formula": "a*x + b"})
        assert run["briefing"]["problems"] == []
        run = await agent.call(
            "decide", run_id=run["run_id"], action="finish", reason="A line."
        )
        assert run["state"] == "SUCCEEDED" and run["metrics"]["r2"] > 0.99
        report = (await agent.call("read_report", run_id=run["run_id"]))["text"]
        assert "Accepted" in report and "The model: Next" in report
        return run["run_id"], working["text"], agent.heard

    run, working, heard = drive(script)
    rows = (app.folder / "lab" / "t.csv").read_text().splitlines()
    sealed = [
        it for it in (row.split(",")[2][:12] for row in rows) if it not in working
    ]
    assert len(sealed) == 16 and not any(it in heard for it in sealed)
    assert app.json("reproduce", run)["reproduction"]["likeness"] == "identical"


def test_an_agent_has_no_say_in_permissions_seed_holdout_plugins_or_the_default(
    app, drive
):
    async def script(agent):
        keys = {
            "permissions": {"network": True},
            "seed": 1,
            "holdout": {"share": 0.01},
            "plugins": ["."],
        }
        for key, value in keys.items():
            assert f"unknown field `{key}`" in await agent.refused(
                "start_study", **STUDY, **{key: value}
            )
        for goal in ("Use PySR to find a formula for y", "Build a predictor of y"):
            assert "only a person can enable" in await agent.refused(
                "start_study", **STUDY | {"goal": goal}
            )
        run = await agent.call("start_study", **STUDY, at_least={"r2": -5})
        return [it["at_least"] for it in run["briefing"]["acceptance"]], run["state"]

    assert drive(script) == ([0.5, -5], "SUCCEEDED")
    assert app.json("plugin", "show", "ml.pysr")["state"] == "Available"


def test_an_agent_cannot_reach_other_files_or_piece_sealed_rows_together(app, drive):
    outside = app.folder / "outside.csv"
    outside.write_text((app.folder / "lab" / "t.csv").read_text())
    (app.folder / "lab" / "link.csv").symlink_to(outside)
    mine = app.json("ask", STUDY["goal"], "--attach", outside, "--seed", 9)["run_id"]

    async def script(agent):
        for path in (str(outside), "../outside.csv", "link.csv", "."):
            assert "not a file in the folders" in await agent.refused(
                "start_study", **STUDY | {"attach": [path]}
            )
        assert "a person's" in await agent.refused(
            "read_artifact", run_id=mine, artifact="outside"
        )
        assert (await agent.call("list_runs"))["runs"] == []
        unsealed = await agent.refused(
            "start_study", **STUDY, reasoner="external", target="none"
        )
        assert "only to have part of it sealed" in unsealed
        await agent.call("start_study", **STUDY)
        assert "in another way" in await agent.refused(
            "start_study", **STUDY, features=["z"]
        )
        few = await agent.call("start_study", **STUDY | {"attach": ["few.csv"]})
        assert "sealed in turn" in await agent.refused(
            "read_artifact", run_id=few["run_id"], artifact="few"
        )

    drive(script)


def test_a_run_outlasts_its_client_and_a_person_answers_its_question(app, drive):
    async def begin(agent):
        run = await agent.call(
            "start_study",
            reasoner="external",
            capabilities=["toy.evaluate"],
            at_most={"loss": 0},
        )
        run = await agent.call(
            "decide", run_id=run["run_id"], action="ask", reason="Where?"
        )
        said = await agent.refused(
            "decide", run_id=run["run_id"], action="finish", reason=""
        )
        assert "a person's answer" in said
        return run

    async def finish(agent):
        now = await agent.call("get_run", run_id=run["run_id"])
        await agent.do(
            now, "toy.evaluate", inputs={"x": int(now["briefing"]["notes"][0])}
        )
        return await agent.call(
            "decide", run_id=run["run_id"], action="finish", reason=""
        )

    run = drive(begin)
    assert json.loads(app.call("answer", run["run_id"], "3", "--json").stdout)[
        "awaits_decision"
    ]
    assert drive(finish)["state"] == "SUCCEEDED"
