"""An installed margent serves other projects."""

import re
import shlex
from pathlib import Path

import pytest

from processes import CC, CXX, ROOT, output_of

EXPECTED = "w = (0.5, 0.5), b = -2"
DUEL_OUTCOME = "better after 3 of 3 changes"


@pytest.fixture(scope="module")
def prefix(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", Path(program).parent, "--prefix", folder)
    return folder


@pytest.mark.slow
def test_find_package(prefix, tmp_path):
    output_of("cmake", "-S", ROOT / "examples/cpp", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    assert EXPECTED in output_of("./classify", cwd=tmp_path)
    assert "linear" in output_of(prefix / "bin/margent", "inspect", tmp_path / "street.model")


@pytest.mark.slow
def test_pkg_config(prefix, tmp_path):
    flags = output_of("pkg-config", "--cflags", "--libs", next(prefix.rglob("margent.pc")))
    source = ROOT / "examples/cpp/classify.cpp"
    output_of(*CXX, "-std=c++20", source, *shlex.split(flags), cwd=tmp_path)
    assert EXPECTED in output_of("./a.out", cwd=tmp_path)


@pytest.mark.slow
def test_find_package_from_c_alone(prefix, tmp_path):
    output_of("cmake", "-S", ROOT / "examples/c", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    assert "CMAKE_CXX_COMPILER" not in (tmp_path / "CMakeCache.txt").read_text()
    table = output_of("./duel", cwd=tmp_path)
    assert DUEL_OUTCOME in table
    assert output_of("./duel_shared", cwd=tmp_path) == table
    assert "libmargent" not in output_of("readelf", "--dynamic", tmp_path / "duel")
    assert "libmargent_c.so" in output_of("readelf", "--dynamic", tmp_path / "duel_shared")


@pytest.mark.slow
def test_pkg_config_from_c(prefix, tmp_path):
    flags = output_of("pkg-config", "--cflags", "--libs", next(prefix.rglob("margent.pc")))
    gcc = [CC, "-pedantic", "-Wall", "-Wextra", "-Werror"]
    output_of(*gcc, "-std=c99", "-fsyntax-only", next(prefix.rglob("margent.h")))
    output_of(*gcc, "-std=c23", ROOT / "examples/c/duel.c", *shlex.split(flags), cwd=tmp_path)
    assert DUEL_OUTCOME in output_of("./a.out", cwd=tmp_path)


@pytest.mark.slow
def test_shared_library_exports_the_c_interface_and_nothing_else(prefix):
    symbols = output_of("nm", "--dynamic", "--defined-only", next(prefix.rglob("libmargent_c.so")))
    header = next(prefix.rglob("margent.h")).read_text()
    declared = set(re.findall(r"\b(margent_\w+)\(", header))
    assert "margent_create" in declared
    assert {line.split()[-1] for line in symbols.splitlines()} == declared
