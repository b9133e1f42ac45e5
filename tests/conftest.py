import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A run in the background starts with Ctrl-C ignored, and the tests of it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
