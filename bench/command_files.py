"""Writes the LIBSVM files that whole commands are timed on, once, into build/bench."""

import lzma
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer

FOLDER = Path(__file__).resolve().parents[1] / "build" / "bench"


def _text(rows: int) -> tuple[Any, Any]:
    """Like news stories: TF-IDF of 47,000 words with Zipf's frequencies, and a noisy topic."""
    words, length = 47_000, 90
    random = np.random.RandomState(0)
    drawn = np.exp(random.uniform(np.log(10), np.log(words + 10), rows * length)).astype(np.int32)
    counts = scipy.sparse.csr_matrix(
        (np.ones(len(drawn)), drawn - 10, np.arange(rows + 1) * length), (rows, words)
    )
    counts.sum_duplicates()
    X = TfidfTransformer().fit_transform(counts)
    X.data = X.data.round(7)
    topic = X @ (random.randn(words) / np.sqrt(1 + np.arange(words) / 100))
    return X, np.sign(topic - np.median(topic) + 0.3 * topic.std() * random.randn(rows))


def _table(rows: int) -> tuple[Any, Any]:
    X, y = datasets.make_classification(rows, 50, n_informative=25, random_state=0)
    return (X / abs(X).max(axis=0)).round(6), 2 * y - 1


#: For each kind of generated file: its maker, and the bytes of a row.
_GENERATED = {"text": (_text, 1230), "table": (_table, 622)}


def file_named(name: str, data: Path) -> Path:
    """`name` is that of a data set's file, such as "a9a.train", or like "text 500 MB"."""
    path = FOLDER / f"{name.replace(' ', '-')}.svm"
    if path.exists():
        return path
    FOLDER.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    if name.endswith(" MB"):
        kind, megabytes, _ = name.split()
        make, row_bytes = _GENERATED[kind]
        X, y = make(int(megabytes) * 10**6 // row_bytes)
        datasets.dump_svmlight_file(X, y, str(draft), zero_based=False)
    else:
        draft.write_bytes(lzma.decompress((data / f"{name}.svm.xz").read_bytes()))
    return draft.rename(path)
