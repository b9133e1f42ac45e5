"""The examples in the docs run."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from processes import ROOT, output_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_agent_that_forgets_recovers_sooner():
    table = output_of(sys.executable, "-W", "error", ROOT / "examples/python/q_learning.py")
    before, after = (
        [[int(cell) for cell in line.split()[1:]] for line in half.splitlines()[1:]]
        for half in table.split("The motor is rewired.")
    )
    assert sum(before[-1]) < sum(before[0]) / 4
    nimble, stubborn = (sum(falls) for falls in zip(*after, strict=True))
    assert nimble < stubborn


def examples(language):
    """Each page's blocks in this language, joined. Blocks marked `sh` are left to the reader."""
    found = {
        page.name: "".join(re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL))
        for page in PAGES
    }
    return [pytest.param(code, id=name) for name, code in found.items() if code]


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples(code, tmp_path):
    assert output_of(sys.executable, "-W", "error", "-c", code, cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("code", examples("bash"))
def test_shell_examples(code, program, tmp_path):
    (ROOT / "build").mkdir(exist_ok=True)
    for folder in ("build", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    path = f"{Path(program).parent}:{os.environ['PATH']}"
    script = code.replace("./dev run", f"{shlex.quote(str(ROOT))}/dev run")
    assert "accuracy" in output_of(
        "bash", "-euc", script, cwd=tmp_path, env=os.environ | {"PATH": path}
    )
