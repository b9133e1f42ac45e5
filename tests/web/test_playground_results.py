"""The playground's numbers are the textbook's, and those of the native library."""

import numpy as np
import pytest
from lesson import Lesson
from numpy.testing import assert_allclose

import margent


def assert_votes(ballot, value, tolerance):
    total = ballot["bias"] + sum(vote["size"] for vote in ballot["votes"])
    assert total == pytest.approx(ballot["value"], abs=1e-9)
    assert ballot["value"] == pytest.approx(value, abs=tolerance)


def test_the_perceptron_takes_the_textbooks_steps(page, site):
    lesson = Lesson(page, site, "perceptron")
    seen = []
    for _ in range(7):
        page.click("#step")
        seen.append(" ".join(lesson.text(".figures").split()))
    planes = [(3, 1), (2, 0), (1, -1), (0, -2), (3, -1), (2, -2), (1, -3)]
    assert seen == [f"w ({w}, {w}) b {b}".replace("-", "−") for w, b in planes]
    assert "No mistake is left" in lesson.text()
    assert lesson.rows("gram") == [
        ["1", "2", "18", "21", "6"],
        ["2", "0", "21", "25", "7"],
        ["3", "5", "6", "7", "2"],
    ]
    _, ballot = lesson.ask(2, 3.5)
    weights = {vote["index"]: vote["weight"] for vote in ballot["votes"]}
    assert weights == pytest.approx({0: 2, 2: -5})


def test_the_hard_margin_is_the_textbooks(page, site):
    lesson = Lesson(page, site, "compare", c="∞")
    assert lesson.rows("models")[2] == ["SVM", "(0.5, 0.5)", "−2", "0", "1.4"]
    assert lesson.read("scene.result[2].alphas") == pytest.approx([0.25, 0, 0.25])


def test_the_three_lines_and_their_votes_are_the_native_ones(page, site):
    lesson = Lesson(page, site, "compare", "far")
    X, y = lesson.data()
    natives = {
        "perceptron": margent.PLA(),
        "least_squares": margent.LinearRegression(),
        "svm": margent.SVC(kernel="linear", C=10),
    }
    for fit, (name, native) in zip(lesson.read("scene.result"), natives.items(), strict=True):
        native.fit(X, y)
        w, b = native.coef_.ravel(), np.ravel(native.intercept_)[0]
        assert_allclose([*fit["w"], fit["b"]], [*w, b], atol=1e-6)
        lesson.set(voter=name)
        place, ballot = lesson.ask(2, 1)
        assert_votes(ballot, w @ place + b, 1e-6)


@pytest.mark.parametrize(
    ("kernel", "c", "gamma"), [("rbf", "10", "0.3"), ("rbf", "1000", "3"), ("poly", "1", "0.1")]
)
def test_a_kernel_machine_is_the_native_one(page, site, kernel, c, gamma):
    lesson = Lesson(page, site, "kernels", "crowd", kernel=kernel, c=c, gamma=gamma)
    lesson.wait_for_rest()
    X, y = lesson.data()
    native = margent.SVC(kernel=kernel, C=float(c), gamma=float(gamma), coef0=1).fit(X, y)
    alphas = np.zeros(len(y))
    alphas[native.support_] = np.abs(native.dual_coef_[0])
    assert_allclose(lesson.read("scene.result.alphas"), alphas, atol=1e-6 * float(c))
    place, ballot = lesson.ask(0.5, 2)
    assert_votes(ballot, native.decision_function([place])[0], 1e-6)


def test_lifting_separates_the_middle_of_a_line(page, site):
    lesson = Lesson(page, site, "lift", height="100%")
    assert "On the line x: not separable" in lesson.text()
    assert "On the plane (x, x²): separable" in lesson.text()
    X, y = lesson.data()
    native = margent.SVC(kernel="linear", C=np.inf).fit(X[:, :1] ** [1, 2], y)
    assert_allclose(lesson.read("scene.result.w"), native.coef_[0], atol=1e-6)
    (x, _), ballot = lesson.ask(0.7, 3)
    assert_votes(ballot, native.decision_function([[x, x * x]])[0], 1e-6)
    page.select_option("#preset", "stripes")
    assert "On the plane (x, x²): not separable" in lesson.text()


def test_the_stream_is_the_native_one_and_keeps_its_budget(page, site):
    lesson = Lesson(page, site, "stream", budget="8")
    held = lesson.read("scene.result")
    native = margent.OnlineSVC(
        window=500, max_age=250, half_life=50, C=3, gamma=0.3, scale=False, budget=8
    )
    for x, label, date in zip(
        np.reshape(held["x"], (-1, 2)), held["labels"], held["dates"], strict=True
    ):
        native.learn_one(x, label, date)
    place, ballot = lesson.ask(1, 1)
    assert_votes(ballot, native.decision_one(place), 1e-12)
    assert len(ballot["votes"]) == 8


def test_old_samples_fade_and_go(page, site):
    lesson = Lesson(page, site, "stream", half_life="10")
    page.click("#play")
    page.wait_for_function("document.querySelector('.figures dd').textContent > 205")
    page.click("#play")
    ages, opacities = np.transpose(
        lesson.read("scene.view.points().map((p) => [p.age, p.opacity])")
    )
    assert list(ages) == list(range(50, -1, -1))
    assert_allclose(opacities, 0.5 ** (ages / 10))
