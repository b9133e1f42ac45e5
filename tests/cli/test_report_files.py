"""The pages of --report, read as HTML. tests/web looks at them in a browser."""

import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from results import report

from samples import blobs, corpus, svm_text, wave


class Page(HTMLParser):
    def __init__(self, path="page.html"):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(markup := Path(path).read_text())
        assert not re.search(r"\b(nan|inf)\b", markup)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.elements and text.strip():
            self.texts.append((self.elements[-1][0], text))

    def within(self, tag):
        return [text for own, text in self.texts if own == tag]


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize(
    ("command", "headings"),
    [
        ("train --tune --kernel rbf", ["boundary", "Confusion", "against C", "Tuning the SVM"]),
        ("train --model svr", ["The fit", "against targets", "against C"]),
        ("train --model one-class", ["boundary"]),
        ("train --model pla", ["boundary", "updates"]),
        ("train --model logistic --polynomial 2 --scale standard", ["boundary", "Confusion"]),
        ("train --model knn --pca 1", ["boundary", "Scree"]),
        ("train --model single-layer", ["boundary"]),
        ("cluster --clusters 3 --scale standard", ["The clusters", "Sizes"]),
        ("reduce", ["Scree"]),
    ],
)
def test_each_model_has_its_sections(run, command, headings, features):
    Path("d").write_bytes(
        svm_text(*(wave(60, 4) if "svr" in command and features == 4 else blobs(d=features)))
    )
    run(f"{command} d -o m --report page.html")
    found = " ".join(Page().within("h2"))
    assert all(heading in found for heading in headings)
    assert ("projection" in found) == (
        features > (1 if command == "reduce" else 2) and "--pca" not in command
    )


def test_the_picture_has_the_models_support_vectors_and_mistakes(run):
    X, y = blobs(k=3)
    Path("d").write_bytes(svm_text(X * 30, y))
    trained = report(run, "train d -o m --report page.html")
    page = Page()
    assert (
        sum(text.startswith("α = ") for text in page.within("title")) == trained["support_vectors"]
    )
    counts = np.reshape([int(text) for text in page.within("td")[:9]], (3, 3))
    assert counts.tolist() == report(run, "evaluate m d")["confusion"]


def test_the_drawn_boundary_is_where_the_decision_value_is_zero(run):
    X, y = blobs()
    Path("d").write_bytes(svm_text(X * [50, 1], y))
    run("train d -o m --report page.html")
    elements = Page().elements
    dots = np.array([[a["cx"], a["cy"], 1] for tag, a in elements if tag == "circle"][:60], float)
    to_data = np.linalg.lstsq(dots, X * [50, 1])[0]
    path = next(a["d"] for tag, a in elements if a.get("class") == "line")
    spots = np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)
    spots = spots[((spots > 0) & (spots < [410, 330])).all(axis=1)]
    text = svm_text(np.c_[spots, np.ones(len(spots))] @ to_data, np.zeros(len(spots)))
    assert len(spots) > 50
    assert_allclose(
        report(run, "predict m - --decision-values", input=text)["decision_values"], 0, atol=0.02
    )


def test_a_stream_and_topics_have_pages(run):
    Path("d").write_bytes(svm_text(*blobs(1500)))
    run("stream d --model knn --report page.html")
    assert Page().within("h2")[0] == "Rolling accuracy"
    Path("texts").write_text("\n".join(corpus()[0]))
    run("topics texts --topics 3 --report page.html")
    assert "violin" in " ".join(Page().within("td"))


def test_many_rows_and_classes_make_a_small_page(run):
    X, y = blobs(100_000, k=60, s=0.3, d=2)
    Path("d").write_bytes(svm_text(X.round(2), y))
    run("train d -o m --model knn --report page.html")
    assert Path("page.html").stat().st_size < 2**20
    assert "of the 100,000 rows" in " ".join(Page().within("p"))


@pytest.mark.parametrize("options", ["--model pla", "--tune", "--model logistic"])
def test_labels_and_names_stay_text(run, options):
    X, y = blobs()
    frame = pd.DataFrame(X, columns=["</text><b>", "a'&lt;"])
    frame["y"] = np.array(["<script>", '"&'])[y]
    frame.to_csv("<u>.csv", index=False)
    run(f"train <u>.csv --target y -o m --report page.html {options}")
    page = Page()
    tags = [tag for tag, _ in page.elements]
    assert (tags.count("script"), tags.count("b"), tags.count("u")) == (int("pla" in options), 0, 0)
    assert {"<script>", '"&'} <= set(page.within("th"))
    assert set(frame.columns[:2]) <= set(page.within("text"))


def test_a_page_takes_the_place_of_no_other_file(run):
    Path("d").write_bytes(samples := svm_text(*blobs()))
    for command in ("train d -o m", "cluster d -o m", "stream d --state m"):
        for page in ("d", "./m", "-"):
            run(f"{command} --report {page}", status=2)
        run(f"{command} --report nowhere/page.html", status=1)
    assert Path("d").read_bytes() == samples
    assert not Path("m").exists()
