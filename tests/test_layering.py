"""The sources include each other only in the ways that docs/architecture.md allows."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PUBLIC = "include/margent"
FRONT_ENDS = ["cli", "python/native", "web"]
SUFFIXES = {".c", ".cpp", ".h", ".hpp"}
# Any other header with an extension or a folder is no part of standard C++.
STANDARD_C_HEADERS = {"stdbool.h", "stddef.h", "stdint.h"}


def library_folders():
    """Those of the Layout table, from the top."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    layout = page.split("\n## Layout\n")[1].split("\n## ")[0]
    return re.findall(r"^\| `((?:include|src)/\w+)` \|", layout, re.MULTILINE)


LAYERS = library_folders()


def includes_in(folder):
    """Each #include under the folder, as the file that has it and the name that it gives."""
    files = sorted(path for path in (ROOT / folder).rglob("*") if path.suffix in SUFFIXES)
    assert files, f"{folder} has no sources"
    for path in files:
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
            yield path.relative_to(ROOT), name


def folder_of(source, name):
    """The folder of the header that `source` includes, or None if it is not the project's."""
    for start in (source.parent, "include", "src", "cli", "cli/files"):
        header = (ROOT / start / name).resolve()
        if header.is_file():
            return header.parent.relative_to(ROOT).as_posix()
    return None


def includes_outside(folder, allowed):
    return [
        f"{source} includes {name}"
        for source, name in includes_in(folder)
        if folder_of(source, name) not in {None, *allowed}
    ]


def test_the_table_lists_each_folder_of_the_library_once():
    folders = [f"src/{path.name}" for path in (ROOT / "src").iterdir() if path.is_dir()]
    assert sorted(LAYERS) == sorted([PUBLIC, *folders])


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_includes_only_itself_and_those_above_it(folder):
    assert includes_outside(folder, LAYERS[: LAYERS.index(folder) + 1]) == []


@pytest.mark.parametrize(
    ("folder", "own"),
    [
        ("cli", ["cli", "cli/files"]),
        ("cli/files", ["cli/files"]),
        ("python/native", ["python/native"]),
        ("web", ["web"]),
    ],
)
def test_a_front_end_includes_only_its_own_and_the_public_headers(folder, own):
    assert includes_outside(folder, [PUBLIC, *own]) == []


@pytest.mark.parametrize(("prefix", "home"), [("hwy/", "src/compute"), ("utf8proc", "src/text")])
def test_a_dependency_is_included_in_one_folder(prefix, home):
    users = {
        source.parent.as_posix()
        for folder in LAYERS + FRONT_ENDS
        for source, name in includes_in(folder)
        if name.startswith(prefix)
    }
    assert users == {home}


def test_public_headers_include_only_each_other_and_the_standard_library():
    others = [
        f"{source} includes {name}"
        for source, name in includes_in(PUBLIC)
        if folder_of(source, name) != PUBLIC
        and not re.fullmatch(r"[a-z_]+", name)
        and name not in STANDARD_C_HEADERS
    ]
    assert others == []
