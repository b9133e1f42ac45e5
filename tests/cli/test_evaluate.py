"""The scores of evaluate, against scikit-learn's."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from results import report
from sklearn import metrics

from samples import blobs, svm_text, wave


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("model", ["logistic", "knn", "svc --probability"])
def test_class_scores_match_scikit_learns(run, model, classes):
    X, y = blobs(150, k=classes, s=1)
    Path("train").write_bytes(svm_text(X[:80], y[:80]))
    Path("test").write_bytes(svm_text(X[81:], y := y[81:]))
    run(f"train train -o m --model {model}")
    answers = report(run, "predict m test --probability")
    predicted, shares = answers["predictions"], np.array(answers["probabilities"])
    found = report(run, "evaluate m test")
    areas = [metrics.roc_auc_score(y == c, shares[:, c]) for c in range(classes)]
    precision, recall, _, rows = metrics.precision_recall_fscore_support(y, predicted)
    assert found["accuracy"] == metrics.accuracy_score(y, predicted)
    assert_allclose(found["balanced_accuracy"], metrics.balanced_accuracy_score(y, predicted))
    assert_allclose(found["roc_auc"], np.mean(areas))
    assert found["confusion"] == metrics.confusion_matrix(y, predicted).tolist()
    expected = {"precision": precision, "recall": recall, "rows": rows, "roc_auc": areas}
    for name, values in expected.items():
        assert_allclose([own[name] for own in found["classes"]], values)
    assert found["baseline"] == {
        "prediction": 1,
        "accuracy": rows.max() / len(y),
        "balanced_accuracy": 1 / classes,
        "roc_auc": 0.5,
    }


def test_errors_match_scikit_learns(run):
    X, y = wave()
    Path("data").write_bytes(svm_text(X, y))
    run("train data -o m --model ridge")
    found = report(run, "evaluate m data")
    predicted = report(run, "predict m data")["predictions"]
    for scores, guess in [(found, predicted), (found["baseline"], np.full(len(y), y.mean()))]:
        assert scores["r2"] == pytest.approx(metrics.r2_score(y, guess))
        assert scores["rmse"] == pytest.approx(np.sqrt(metrics.mean_squared_error(y, guess)))
        assert scores["mae"] == pytest.approx(metrics.mean_absolute_error(y, guess))
    assert f"always the mean, {y.mean():.6g}" in run("evaluate m data").stdout.decode()


def test_unknown_labels_are_wrong_and_missing_ones_are_left_out(run):
    run("train - --target kind -o m", input=b"x,kind\n1,cat\n2,cat\n8,dog\n9,dog\n")
    table = b"Kind,x\nCAT,1\ndog,3\n,3\nfox,9\ndog,9\n"
    result = run("evaluate m -", input=table)
    assert "line 5: the model has no class 'fox'" in result.stderr
    assert "line 4: the true answer is missing" in result.stderr
    assert result.stdout.decode() == (
        "4 rows             model   baseline: always dog\n"
        "accuracy           0.5000  0.5000\n"
        "balanced accuracy  0.5000  0.3333\n"
        "ROC area           0.8125  0.5000\n"
        "\n"
        "class  rows  precision  recall  ROC area\n"
        "cat       1     0.5000  1.0000    1.0000\n"
        "dog       2     0.5000  0.5000    0.6250\n"
        "fox       1          -  0.0000         -\n"
        "\n"
        "true \\ predicted  cat  dog  fox\n"
        "cat                 1    0    0\n"
        "dog                 1    1    0\n"
        "fox                 0    1    0\n"
    )


def test_many_classes_fit_a_screen_and_json_has_them_all(run):
    labels = np.arange(500)
    Path("train").write_bytes(svm_text(labels[:, None] + 1.0, labels))
    Path("test").write_bytes(svm_text((labels + 1.0 + (labels == 321))[:, None], labels))
    run("train train -o m --model knn --neighbors 1")
    lines = run("evaluate m test").stdout.decode().splitlines()
    assert len(lines) < 50
    assert max(map(len, lines)) <= 100
    assert lines[-1].split() == ["321", "322", "1"]
    assert np.trace(report(run, "evaluate m test")["confusion"]) == 499
