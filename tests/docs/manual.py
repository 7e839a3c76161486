"""The manual's pages, as their blocks of code, links and headings."""

import re
from dataclasses import dataclass

from conftest import ROOT
from markdown_it import MarkdownIt


@dataclass
class Block:
    language: str
    # The file that the reader is to save it as.
    title: str | None
    text: str


class Page:
    def __init__(self, path):
        self.path, self.name = path, path.relative_to(ROOT).as_posix()
        text = path.read_text(encoding="utf-8")
        self.tokens = MarkdownIt().enable("table").parse(text)
        self.inline = [it for token in self.tokens for it in token.children or []]

    @property
    def blocks(self):
        code = [it for it in self.tokens if it.type in ("fence", "code_block")]
        labels = [re.fullmatch(r'(\w*)(?: title="(.+)")?', it.info) for it in code]
        return [Block(*label.groups(), it.content) for label, it in zip(labels, code)]

    @property
    def spans(self):
        """The code within sentences and tables."""
        return [it.content for it in self.inline if it.type == "code_inline"]

    @property
    def links(self):
        targets = (it.attrGet("href") or it.attrGet("src") for it in self.inline)
        return [it for it in targets if it]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        pairs = zip(self.tokens, self.tokens[1:])
        headings = [it.content for first, it in pairs if first.type == "heading_open"]
        return [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


PAGES = {
    page.name: page
    for page in map(Page, sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]))
}
