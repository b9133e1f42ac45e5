"""Counts the correct digits of least squares on NIST's certified linear regression problems."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg

import margent
from tables import table


def _read(path: Path) -> tuple[Any, Any, Any, bool]:
    """X, y, the certified coefficients, and whether the first of those is an intercept."""
    text = path.read_text()
    certified = dict(re.findall(r"^\s+B(\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE))
    data = np.loadtxt(text.rsplit("Data:", 1)[1].splitlines()[1:], ndmin=2)
    X, intercept = data[:, 1:], "0" in certified
    if X.shape[1] == 1:
        degree = len(certified) - intercept
        X = margent.PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    return X, data[:, 0], np.array(list(certified.values()), dtype=float), intercept


def _digits(found: Any, certified: Any) -> str:
    """Of the worst coefficient. NIST certifies 15."""
    return f"{-np.log10(max(1e-15, abs(found / certified - 1).max())):.1f}"


def report(folder: Path) -> Iterator[str]:
    rows = []
    for path in sorted((folder / "nist").glob("*.dat")):
        X, y, certified, intercept = _read(path)
        model = margent.LinearRegression(fit_intercept=intercept).fit(X, y)
        ours = np.append([model.intercept_] * intercept, model.coef_)
        Q, R = scipy.linalg.qr(
            np.column_stack([np.ones(len(y))] * intercept + [X]), mode="economic"
        )
        by_qr = scipy.linalg.solve_triangular(R, Q.T @ y)
        rows.append([path.stem, _digits(ours, certified), _digits(by_qr, certified)])
    if rows:
        yield table(["Correct digits", "margent", "LAPACK's QR"], rows)
