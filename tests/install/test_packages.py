"""The wheel, the sdist and the Debian package hold all that they need."""

import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from sklearn.datasets import dump_svmlight_file, load_digits

from processes import ROOT, output_of

pytestmark = pytest.mark.slow

TRAINING = """
from sklearn.datasets import load_digits
import margent

X, y = load_digits(return_X_y=True)
print(margent.__file__)
print(margent.SVC(C=10).fit(X[::2], y[::2]).score(X[1::2], y[1::2]))
"""


def libraries_needed_by(binary):
    return set(re.findall(r"NEEDED.*\[(.+?)[.-]", output_of("readelf", "--dynamic", binary)))


def runs_on_old_runtimes(binary):
    """Whether it asks nothing of the system's C++ runtime, and nothing recent of its libgcc."""
    needs = output_of("readelf", "--dynamic", "--version-info", binary)
    return not re.search(r"libstdc\+\+|libc\+\+|GCC_\d\d", needs)


@pytest.fixture(scope="module")
def wheel():
    (path,) = (ROOT / "build/wheel").glob("*.whl")
    return path


def test_the_wheel_trains_in_an_empty_environment(wheel, tmp_path):
    output_of(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    python = tmp_path / "bin/python"
    output_of(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)
    place, score = output_of(python, "-I", "-c", TRAINING, cwd=tmp_path).splitlines()
    assert Path(place).is_relative_to(tmp_path)
    assert float(score) > 0.97


def test_the_wheel_carries_its_runtime_and_hides_it(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        assert {"margent/py.typed", "margent/_native.pyi"} <= set(archive.namelist())
        archive.extractall(tmp_path)
    (module,) = tmp_path.rglob("*.so")
    assert libraries_needed_by(module) <= {"libc", "libm", "libgcc_s", "ld"}
    assert runs_on_old_runtimes(module)
    assert not re.search("utf8proc|__cxa_", output_of("nm", "--dynamic", "--defined-only", module))


def test_the_sdist_has_every_source_and_nothing_built(tmp_path):
    output_of(sys.executable, "-m", "build", "--sdist", "--no-isolation", "-o", tmp_path, ROOT)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    sources = {
        str(path.relative_to(ROOT))
        for folder in ("cmake", "include", "python", "src")
        for path in (ROOT / folder).rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert sources | {"CMakeLists.txt", "LICENSE"} <= names
    assert not [name for name in names if name.startswith("build/")]


def test_the_debian_package_trains_and_has_its_help(program, tmp_path):
    output_of("cpack", "--config", Path(program).parent / "CPackConfig.cmake", cwd=tmp_path)
    (package,) = tmp_path.glob("*.deb")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert "libc6" in depends
    assert "c++" not in depends
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    for name in (
        "include/margent/margent.h",
        "share/man/man1/margent.1",
        "share/bash-completion/completions/margent",
        "share/zsh/vendor-completions/_margent",
        "share/fish/vendor_completions.d/margent.fish",
    ):
        assert (usr / name).stat().st_size > 0

    assert runs_on_old_runtimes(usr / "bin/margent")
    assert runs_on_old_runtimes(next(usr.rglob("libmargent_c.so")))
    dump_svmlight_file(*load_digits(return_X_y=True), str(tmp_path / "digits.svm"))
    output_of(usr / "bin/margent", "train", "digits.svm", "-o", "m", cwd=tmp_path)
    assert "accuracy" in output_of(usr / "bin/margent", "evaluate", "m", "digits.svm", cwd=tmp_path)
