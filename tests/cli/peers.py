"""LIBSVM and LIBLINEAR themselves: Debian's commands, and the newer libraries from PyPI."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from samples import blobs, svm_text, wave

needs_debian_tools = pytest.mark.skipif(
    not (shutil.which("svm-train") and shutil.which("liblinear-train")),
    reason="needs libsvm-tools and liblinear-tools, which ./dev test installs",
)


def theirs(command):
    """The standard output of one of their commands."""
    return subprocess.run(command.split(), capture_output=True, check=True, text=True).stdout


def ours(run, command):
    return run(command).stdout.decode()


def split(kind, n=150):
    """Training and test samples. Labels first appear out of order, and some features are 0."""
    if kind == "targets":
        X, y = wave(2 * n, d=4)
    else:
        X, codes = blobs(2 * n, k=kind, s=1.2, d=4)
        y = np.array([-1, 1] if kind == 2 else [7, -2, 30, 4, 0])[codes]
    X = np.round(np.where(np.abs(X) < 0.3, 0, X) / 2, 4)
    return X[:n], y[:n], X[n:], y[n:]


def write_split(kind, precomputed=False):
    """Writes the files train and test. The last test row has no feature."""
    X, y, X_test, y_test = split(kind)
    X_test[-1] = 0
    for name, rows, labels in (("train", X, y), ("test", X_test, y_test)):
        if precomputed:
            serials = np.arange(1, len(rows) + 1)
            text = svm_text(np.c_[serials, (rows @ X.T + 1) ** 2 + 1e-3], labels, first_index=0)
        else:
            text = svm_text(rows, labels)
        Path(name).write_bytes(text)
    return X, y, X_test, y_test


def table(path):
    """The numbers in a file of predictions, without its header."""
    return np.loadtxt(path, comments="label", ndmin=2)


def assert_same_predictions(first, second):
    texts = [Path(path).read_text() for path in (first, second)]
    if texts[0].startswith("label"):
        assert texts[0].splitlines()[0] == texts[1].splitlines()[0]
    digits = 2e-6 if table(first).shape[1] > 1 else 1e-9  # Probabilities are written with six.
    np.testing.assert_allclose(table(first), table(second), rtol=5 * digits, atol=digits)


def figures(name, output):
    """Each number that follows `name = `."""
    return [float(x) for x in re.findall(rf"(?<![\w#]){name} ?= ?([-+.\de]+)", output)]
