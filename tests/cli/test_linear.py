"""The linear models and `separable`, through the command."""

import json

import numpy as np
import pytest
from results import table_of

import margent as m
from samples import blobs, svm_text, wave

pytestmark = pytest.mark.filterwarnings("ignore:the perceptron did not converge")

TEXTBOOK = b"1 1:3 2:3\n1 1:4 2:3\n-1 1:1 2:1\n"
XOR = b"0 1:0 2:0\n0 1:1 2:1\n# a comment\n1 2:1\n1 1:1\n"


def corners():
    """Three classes, none of which lies between the others."""
    X, y = blobs(k=3)
    return X + np.outer(y == 1, [0, 2]), y


@pytest.mark.parametrize(
    ("flags", "model"),
    [
        ("linear-svc --C 2 --loss hinge -B 1", m.LinearSVC(C=2, loss="hinge", intercept_scaling=1)),
        ("linear-svc --loss crammer-singer", m.LinearSVC(multi_class="crammer_singer")),
        ("linear-svc --penalty l1 --class-weight 1=3", m.LinearSVC("l1", class_weight={1: 3})),
        ("linear-svr --epsilon 0.1 --no-intercept", m.LinearSVR(epsilon=0.1, fit_intercept=False)),
        ("logistic --penalty elastic-net --l1-ratio 0.3", m.LogisticRegression(l1_ratio=0.3)),
        ("least-squares --positive", m.LinearRegression(positive=True)),
        ("ridge --bound 0.2", m.Ridge(bound=0.2)),
        ("lasso --alpha 0.05", m.Lasso(0.05)),
        ("elastic-net --alpha 0.05", m.ElasticNet(0.05)),
        ("best-subset --bound 2", m.BestSubset(2)),
        (
            "pla --variant pocket --shuffle --seed 3",
            m.PLA(variant="pocket", order="random", random_state=3),
        ),
        ("pla --kernel rbf --gamma 4", m.PLA("dual", kernel="rbf", gamma=4)),
        ("perceptron --penalty l2 --eta 0.5", m.Perceptron(penalty="l2", eta0=0.5)),
        ("lms --variant normalized", m.LMS(normalized=True)),
        ("single-layer --activation tanh --alpha 0.1", m.SingleLayerClassifier("tanh", alpha=0.1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_command_and_python_fit_and_read_the_same_models(run, tmp_path, flags, model):
    X, y = corners() if hasattr(model, "decision_function") else wave()
    (tmp_path / "data").write_bytes(svm_text(X, y))
    run(f"train data -o model --model {flags}")
    expected = model.fit(X, y).predict(X)
    model.save(tmp_path / "python")
    for path in ("model", "python"):
        assert table_of(run(f"predict {path} data")).prediction.to_numpy() == pytest.approx(
            expected
        )
        assert json.loads(run(f"inspect {path} --json").stdout)["model"] == flags.split()[0]
    loaded = m.load(tmp_path / "model")
    assert type(loaded) is type(model)
    assert loaded.fit(X, y).predict(X) == pytest.approx(expected)
    score = json.loads(run("evaluate model data --json").stdout)
    assert score.get("accuracy", score.get("r2")) == pytest.approx(model.score(X, y))


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_the_textbook_perceptron(run, form):
    command = f"train - -o model --model pla --form {form} --record --novikoff --json"
    report = json.loads(run(command, input=TEXTBOOK).stdout)
    assert report["updated_rows"] == [1, 3, 3, 3, 1, 3, 3]
    assert (report["weights"], report["bias"], report["alpha"]) == ([1, 1], -3, [2, 0, 5])
    assert (report["updates"], report["novikoff_bound"]) == (7, pytest.approx(117))
    assert "did not converge" in run(command, input=XOR).stderr


def test_weights_and_radii_are_in_the_units_of_the_file(run, tmp_path):
    X, y = blobs()
    X = X * [1000, 0.01] + [5000, 0]
    (tmp_path / "data").write_bytes(svm_text(X, y))
    report = json.loads(run("train data -o model --model logistic --json").stdout)
    assert report["steps"] == ["standard scaling"]
    table = table_of(run("predict model data --decision-values --radius --probability"))
    z = X @ report["weights"] + report["bias"]
    assert table.decision.to_numpy() == pytest.approx(z)
    assert table.probability_1.to_numpy() == pytest.approx(1 / (1 + np.exp(-z)))
    assert report["lipschitz"] == pytest.approx(np.linalg.norm(report["weights"]))
    assert table.radius.to_numpy() == pytest.approx(abs(z) / report["lipschitz"])
    assert m.load(tmp_path / "model").certified_radius(X) == pytest.approx(table.radius.to_numpy())


def test_a_polynomial_is_a_step_of_the_model(run, tmp_path):
    X = wave(d=2)[0]
    y = 1 + 2 * X[:, 0] - X[:, 0] * X[:, 1]
    (tmp_path / "data").write_bytes(svm_text(X, y))
    report = json.loads(
        run("train data -o model --model least-squares --polynomial 2 --json").stdout
    )
    assert [report["bias"], *report["weights"]] == pytest.approx([1, 2, 0, 0, -1, 0], abs=1e-12)
    assert m.load(tmp_path / "model").predict(X) == pytest.approx(y)
    assert table_of(run("predict model -", input=b"1:3 7:9\n")).prediction[0] == pytest.approx(7)


def test_several_targets_get_a_column_each(run, tmp_path):
    X, y = wave()
    model = m.Ridge().fit(X, np.column_stack([y, -y]))
    model.save(tmp_path / "model")
    table = table_of(run("predict model -", input=svm_text(X, y)))
    assert list(table) == ["prediction", "prediction_2"]
    assert table.to_numpy() == pytest.approx(model.predict(X))


def test_separable_gives_a_plane_or_a_common_point(run):
    plane = json.loads(run("separable - --json", input=TEXTBOOK).stdout)
    values = np.array([[3, 3], [4, 3], [1, 1]]) @ plane["weights"] + plane["bias"]
    assert (plane["separable"], np.sign(values).tolist()) == (True, [1, 1, -1])
    point = json.loads(run("separable - --json", input=XOR).stdout)
    assert (point["separable"], point["lines"]) == (False, [1, 2, 4, 5])
    assert [*point["point"], *point["shares"]] == pytest.approx([0.5] * 6)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("lasso --C 2", "--C does not apply to --model lasso"),
        ("svc --alpha 2", "--alpha does not apply to --model svc"),
        ("linear-svc --kernel rbf", "--kernel does not apply"),
        ("linear-svc --loss squared", "--loss squared does not apply"),
        ("linear-svc --l1-ratio 0.5", "--l1-ratio does not apply to --penalty l2"),
        ("ridge --bound 1 --alpha 1", "--bound takes the place"),
        ("best-subset", "needs --bound"),
        ("pla --form primal --kernel rbf", "a kernel needs the dual form"),
        ("lms --variant pocket", "lms has no pocket variant"),
        ("forest", "one-class, linear-svc"),
    ],
)
def test_an_option_without_effect_is_refused(run, flags, complaint):
    assert complaint in run(f"train - -o model --model {flags}", input=TEXTBOOK, status=2).stderr


def test_divergence_fails_and_writes_nothing(run, tmp_path):
    assert (
        "diverged" in run("train - -o model --model lms --eta 5", input=TEXTBOOK, status=1).stderr
    )
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_perceptron_resumes_in_the_units_of_its_start(run, tmp_path, scale):
    X, y = blobs(s=10)
    (tmp_path / "data").write_bytes(svm_text(X * 100, y))
    run(f"train data -o first --model pla --scale {scale} --max-iter 1000000")
    resumed = run("train data -o second --model pla --warm-start first --json")
    assert json.loads(resumed.stdout)["updates"] == 0
