import re
import shlex

from conftest import EXAMPLES, ROOT

TUTORIAL = (ROOT / "docs" / "writing-a-plugin.md").read_text(encoding="utf-8")
BLOCKS = re.findall(
    r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', TUTORIAL, re.MULTILINE | re.DOTALL
)


def change(text, diff):
    lines = diff.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if line[0] != "+")
    assert before in text
    return text.replace(before, "".join(line[1:] for line in lines if line[0] != "-"))


def test_the_listings_are_the_examples_files():
    listed = {name: text for kind, name, text in BLOCKS if name and kind != "diff"}
    files = [it for it in (EXAMPLES / "oscillator").iterdir() if it.is_file()]

    assert listed == {
        f"oscillator/{it.name}": it.read_text(encoding="utf-8") for it in files
    }


def test_every_step_works_as_written(app):
    for kind, name, text in BLOCKS:
        if name:
            file = app.folder / name
            new = change(file.read_text("utf-8"), text) if kind == "diff" else text
            file.write_text(new, "utf-8")
        elif kind == "sh":
            for line in text.splitlines():
                program, *args = shlex.split(line, comments=True)
                if program == "rm":
                    (app.folder / args[0]).unlink()
                    continue
                assert program == "scientific-agent"
                if "RUN" in args:
                    args[args.index("RUN")] = app.json("list")[0]["run_id"]
                done = app.call(*args)
                assert done.returncode == 0, (line, done.stderr)

    plugins = {it["id"]: it for it in app.json("plugin", "list")}
    installed = plugins["tutorial.oscillator"]
    assert (installed["version"], installed["state"].lower()) == ("1.1.0", "enabled")
    run = app.study(capabilities=["tutorial.oscillator.simulate"]).succeeded()
    assert run.summary["capabilities"][0]["version"] == "1.1.0"
