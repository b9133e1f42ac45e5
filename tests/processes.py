"""Runs other programs for the tests."""

import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
CC = os.environ.get("CC", "gcc")
CXX = shlex.split(os.environ.get("CXX", "g++"))


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
