import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def program():
    """The margent command under test."""
    return str(Path(os.environ.get("MARGENT", ROOT / "build/test/margent")).resolve())


@pytest.fixture
def run(program, tmp_path, monkeypatch):
    """Runs `margent ARGUMENTS` in a new folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run_margent(arguments, status=0, **options):
        options.setdefault("input", b"")
        result = subprocess.run([program, *arguments.split()], capture_output=True, **options)
        result.stderr = result.stderr.decode()
        assert result.returncode == status, result.stderr
        assert "Sanitizer" not in result.stderr
        assert "runtime error" not in result.stderr
        return result

    return run_margent
