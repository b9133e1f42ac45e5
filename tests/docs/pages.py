"""Reads the README and the pages in docs."""

import re

from processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    """The language and the text of each fenced block."""
    return _BLOCK.findall(page.read_text())


def prose(page):
    return _BLOCK.sub("", page.read_text())


def sections(page, level):
    """The text under each heading of this level, up to the next that is no deeper."""
    pattern = rf"^#{{{level}}} ([^\n]*)\n(.*?)(?=^#{{1,{level}}} |\Z)"
    return dict(re.findall(pattern, prose(page), re.DOTALL | re.MULTILINE))


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def rows(text, heading):
    """The cells of each row, in the tables whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [line[1:-1].split("|") for table in tables for line in table.splitlines()]


def entries(text, heading):
    """The pieces of code in that first column."""
    return [code for cells in rows(text, heading) for code in code_in(cells[0])]
