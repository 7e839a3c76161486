"""Links lead somewhere, and the reference pages name exactly what the program has."""

import json
import re
from urllib.parse import unquote, urlsplit

import pytest
from manual import PAGES, Page


@pytest.mark.parametrize("name", PAGES)
def test_links_and_anchors_resolve(name):
    page = PAGES[name]
    for link in map(urlsplit, page.links):
        if not link.scheme:
            target = (page.path.parent / unquote(link.path or page.path.name)).resolve()
            assert target.exists(), link.geturl()
            if link.fragment:
                assert unquote(link.fragment) in Page(target).anchors, link.geturl()


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - set(PAGES["README.md"].links) == {"README.md"}


def helps(app, *command):
    """Each command's words and its help, down to the last subcommand."""
    text = app.call(*command, "--help").stdout
    yield " ".join(command), text
    listing = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\S+)", listing, re.MULTILINE):
        if name != "help":
            yield from helps(app, *command, name)


def test_the_command_line_s_page_has_every_command_and_only_real_flags(app):
    real = dict(helps(app))
    spans = [f"{it} " for it in PAGES["docs/cli.md"].spans]
    assert len(real) > 30
    for command in filter(None, real):
        assert any(it.startswith(f"{command} ") for it in spans), command
    for page in PAGES.values():
        for span in page.spans:
            words = span.removeprefix("scientific-agent ") + " "
            named = [it for it in real if it and words.startswith(f"{it} ")]
            for flag in re.findall(r"--[a-z-]+", words) if named else []:
                assert re.search(rf"{flag}\s", real[named[-1]]), (page.name, span)


def test_the_api_s_page_has_exactly_the_routes(app):
    paths = json.loads(app.call("serve", "--print-openapi").stdout)["paths"]
    real = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in paths.items()
        for method in methods
    }
    spans = PAGES["docs/api.md"].spans
    assert {it for it in spans if re.match(r"[A-Z]+ /", it)} == real


def test_the_capabilities_page_has_every_built_in(reader):
    offered = reader.request("/capabilities")
    built_in = {it["name"] for it in offered if not it.get("package_sha256")}
    assert set() < built_in <= set(PAGES["docs/capabilities.md"].spans)
