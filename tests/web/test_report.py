"""A report in the browser."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import margent
from samples import blobs

LABELS = ['"&', "<script>alert(1)</script>"]


@pytest.fixture
def pupils(run):
    X, y = blobs(40, s=6)
    frame = pd.DataFrame({"a": X[:, 0], "<img src=x>": X[:, 1], "y": np.array(LABELS)[y]})
    frame.to_csv("t.csv", index=False)
    return frame


@pytest.mark.parametrize("width", [360, 1280])
def test_a_tuned_svms_page_fits_the_screen_and_keeps_labels_as_text(run, pupils, open_page, width):
    run("train t.csv --target y --tune --kernel rbf -o m --report page.html")
    page = open_page(viewport={"width": width, "height": 700})
    page.goto(Path("page.html").resolve().as_uri())
    assert page.locator(".legend span").all_inner_texts() == LABELS
    assert page.locator("script, img").count() == 0
    assert page.locator(".ring circle").count() == len(margent.load("m").support_)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_animation_plays_to_the_perceptrons_own_boundary(run, pupils, open_page):
    run("train t.csv --target y --model pla -o m --report page.html")
    model, page = margent.load("m"), open_page(reduced_motion="reduce")
    page.goto(Path("page.html").resolve().as_uri())
    assert page.locator("output").inner_text() == f"update 1 of {model.n_updates_}"
    page.get_by_role("button", name="Play").click()
    page.get_by_text(f"update {model.n_updates_} of").wait_for()
    # How far each dot is on the shaded side, which is along the plane's own x axis.
    depths = page.locator(".plane").evaluate(
        """plane => [...plane.parentNode.querySelectorAll("g circle")].map(dot =>
            new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value)
                .matrixTransform(plane.transform.baseVal.consolidate().matrix.inverse()).x)"""
    )
    values = model.decision_function(pupils)
    assert_allclose(depths / np.ptp(depths), values / np.ptp(values), atol=0.005)
