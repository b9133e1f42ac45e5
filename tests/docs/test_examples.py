"""The examples in the docs run."""

import os
import re
import shlex
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from pages import PAGES, blocks

from processes import CC, CXX, ROOT, output_of

COMPILERS = {"c": [CC, "-std=c99"], "cpp": [*CXX, "-std=c++23"]}


def test_the_agent_that_forgets_recovers_sooner():
    table = output_of(sys.executable, "-W", "error", ROOT / "examples/python/q_learning.py")
    before, after = (
        [[int(cell) for cell in line.split()[1:]] for line in half.splitlines()[1:]]
        for half in table.split("The motor is rewired.")
    )
    assert sum(before[-1]) < sum(before[0]) / 4
    nimble, stubborn = (sum(falls) for falls in zip(*after, strict=True))
    assert nimble < stubborn


def code_of(page, language):
    return [code for marked, code in blocks(page) if marked == language]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if code_of(page, language)]


def preparation(page, language):
    """The commands that come just before a block in this language, which may need their files."""
    return [
        code
        for (first, code), (second, _) in pairwise(blocks(page))
        if (first, second) == ("bash", language) and "./dev" not in code
    ]


@pytest.fixture
def run_shell(program, tmp_path):
    """Runs commands in a new folder that has the checkout's examples."""
    (ROOT / "build").mkdir(exist_ok=True)
    for folder in ("build", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    environment = os.environ | {"PATH": f"{Path(program).parent}:{os.environ['PATH']}"}

    def run(commands):
        script = "".join(commands).replace("./dev run", f"{shlex.quote(str(ROOT))}/dev run")
        script = re.sub(r"(?m)^\./dev test\b.*", "", script)  # That is what runs this.
        return output_of("bash", "-euo", "pipefail", "-c", script, cwd=tmp_path, env=environment)

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_is_left_out(page):
    """A block with no language is output. One marked `sh` installs, builds or serves."""
    assert {language for language, _ in blocks(page)} <= {"", "sh", "bash", "python", *COMPILERS}
    if page.name != "install.md":
        for line in "".join(code_of(page, "sh")).splitlines():
            assert re.match(r"\./dev (?!run)|dask (scheduler|worker) ", line)


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("bash"))
def test_shell_examples(page, run_shell):
    assert run_shell(code_of(page, "bash"))


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples(page, run_shell, tmp_path):
    run_shell(preparation(page, "python"))
    code = "".join(code_of(page, "python"))
    assert output_of(sys.executable, "-W", "error", "-c", code, cwd=tmp_path)


@pytest.fixture
def run_source(program, tmp_path):
    """Compiles a program against the library beside the margent under test, and runs it."""
    flags = ["-O0", "-pedantic", "-Wall", "-Werror", "-I", ROOT / "include", "-pthread"]
    library = Path(program).parent / "src/libmargent.a"

    def run(language, code):
        source = tmp_path / f"example.{language}"
        source.write_text(code)
        output_of(*COMPILERS[language], *flags, "-c", source, cwd=tmp_path)
        output_of(*CXX, "-pthread", "example.o", library, cwd=tmp_path)
        return output_of("./a.out", cwd=tmp_path)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("c"))
def test_c_examples(page, run_shell, run_source):
    run_shell(preparation(page, "c"))
    for code in code_of(page, "c"):
        assert run_source("c", code)


@pytest.mark.slow
def test_cpp_examples(run_source):
    """The programs become functions of one, since their headers take most of the time."""
    programs = [code for page in PAGES for code in code_of(page, "cpp")]
    functions = [
        code.replace("int main()", f"void example{n}()") for n, code in enumerate(programs)
    ]
    calls = "".join(f"example{n}();" for n in range(len(programs)))
    assert run_source("cpp", "".join(functions) + f"int main() {{ {calls} }}")
