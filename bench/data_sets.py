"""Loads the data sets of the benchmarks, as float64."""

import gzip
import lzma
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer

import generated

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")


class Split(NamedTuple):
    X: Any
    y: Any
    X_test: Any
    y_test: Any


def _fashion_mnist(rows: int) -> Split:
    def read(name: str, header: int) -> Any:
        return np.frombuffer(gzip.decompress((FASHION_MNIST / name).read_bytes()), np.uint8)[
            header:
        ]

    return Split(
        read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784)[:rows] / 255,
        read("train-labels-idx1-ubyte.gz", 8)[:rows],
        read("t10k-images-idx3-ubyte.gz", 16).reshape(-1, 784) / 255,
        read("t10k-labels-idx1-ubyte.gz", 8),
    )


def _libsvm_files(folder: Path, name: str, sparse: bool) -> Split:
    with (
        lzma.open(folder / f"{name}.train.svm.xz") as train,
        lzma.open(folder / f"{name}.test.svm.xz") as test,
    ):
        X, y, X_test, y_test = datasets.load_svmlight_files([train, test], zero_based=False)
    if not sparse:
        return Split(X.toarray(), y, X_test.toarray(), y_test)
    for matrix in (X, X_test):  # The peers refuse 64-bit indices.
        matrix.indices = matrix.indices.astype(np.int32)
        matrix.indptr = matrix.indptr.astype(np.int32)
    return Split(X, y, X_test, y_test)


def _text_files(folder: Path, name: str) -> Split:
    def read(part: str) -> tuple[list[str], Any]:
        with lzma.open(folder / f"{name}.{part}.txt.xz", "rt") as file:
            labels, documents = zip(*(line.rstrip("\n").split("\t") for line in file), strict=True)
        return list(documents), np.array(labels)

    return Split(*read("train"), *read("test"))


def _generated(rows: int, features: int, classes: int) -> Split:
    X, y = datasets.make_classification(
        rows + rows // 4,
        features,
        n_informative=min(features // 2, 30),
        n_redundant=min(features // 3, 2),
        n_classes=classes,
        n_clusters_per_class=min(features // 2, 2),
        class_sep=1.5,
        random_state=0,
    )
    return Split(X[:rows], y[:rows], X[rows:], y[rows:])


@dataclass(frozen=True)
class Data:
    """By its file name unless it is "fashion", "iris", "generated", "clouds" or "words"."""

    name: str
    standardised: bool = False
    sparse: bool = False
    rows: int = 0
    features: int = 0
    classes: int = 2
    #: Set the odd labels against the even.
    parity: bool = False
    tfidf: bool = False
    #: The documents themselves, as strings.
    text: bool = False

    def load(self, folder: Path, regression: bool = False) -> Split:
        if self.parity:
            X, y, X_test, y_test = replace(self, parity=False).load(folder)
            return Split(X, y % 2, X_test, y_test % 2)
        if self.name == "fashion":
            return _fashion_mnist(self.rows)
        if self.name == "generated":
            return _generated(self.rows, self.features, self.classes)
        if self.name in ("clouds", "words"):
            make = getattr(generated, self.name)
            X, y = make(self.rows + self.rows // 4, self.features, self.classes, regression)
            return Split(X[: self.rows], y[: self.rows], X[self.rows :], y[self.rows :])
        if self.name == "iris":
            X, y = datasets.load_iris(return_X_y=True)
            return Split(X, y, X, y)
        if self.text:
            return _text_files(folder, self.name)
        X, y, X_test, y_test = _libsvm_files(folder, self.name, self.sparse)
        if self.tfidf:
            weighting = TfidfTransformer().fit(X)
            X, X_test = weighting.transform(X), weighting.transform(X_test)
        if self.standardised:
            X, X_test = [(part - X.mean(axis=0)) / X.std(axis=0) for part in (X, X_test)]
        if self.standardised and regression:
            y, y_test = [(part - y.mean()) / y.std() for part in (y, y_test)]
        return Split(X, y, X_test, y_test)

    def __str__(self) -> str:
        shape = f" × {self.features:,}" if self.features else ""
        words = [
            "Fashion-MNIST" if self.name == "fashion" else self.name,
            f"{self.rows:,}{shape}" if self.rows else "",
            f"in {self.classes} classes" if self.classes > 2 else "",
            "odd against even" if self.parity else "",
            "TF-IDF" if self.tfidf else "",
            "raw text" if self.text else "",
            "std" if self.standardised else "",
            "sparse" if self.sparse else "",
        ]
        return " ".join(word for word in words if word)
