"""Models with components, centres, neighbours or text pass between Python and the command line."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import margent as m
from samples import blobs, corpus, svm_text

X, y = blobs(80, k=3, d=5)
DOCUMENTS, LABELS = corpus()


def predicted(run, arguments, data):
    table = run(f"predict {arguments}", input=data).stdout
    return pd.read_csv(io.BytesIO(table))["prediction"].to_numpy()


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("train --pca 3 --scale standard", m.SVC),
        ("train --pca 0.8 --model logistic", m.LogisticRegression),
        ("train --pca 2 --model knn", m.KNeighborsClassifier),
        ("train --model knn-regression --scale minmax", m.KNeighborsRegressor),
        ("cluster --clusters 4 --pca 2 --scale standard", m.KMeans),
    ],
)
def test_a_loaded_model_and_its_pipeline_predict_as_the_command_does(run, command, kind):
    run(f"{command} - -o model", input=svm_text(X, y))
    model, expected = m.load("model"), predicted(run, "model -", svm_text(X / 2, y))
    assert type(model) is kind
    assert_allclose(model.predict(X / 2), expected)
    theirs = model.to_sklearn()
    assert len(theirs) == len(model.steps_) + 1
    agree = np.isclose(theirs.predict(X / 2), expected)
    if kind is m.KNeighborsClassifier:  # A tied vote may go another way there.
        agree |= model.predict_proba(X / 2).max(axis=1) < 0.5
    assert agree.all()


@pytest.mark.parametrize("model", [m.KMeans(3), m.KNeighborsClassifier()], ids=repr)
def test_the_command_predicts_as_a_saved_model_does(run, model):
    model.fit(X, y).save("model")
    assert_array_equal(predicted(run, "model -", svm_text(X / 2, y)), model.predict(X / 2))


def test_a_loaded_pca_goes_through_its_scaling_both_ways(run):
    run("reduce - --components 3 --whiten --scale standard -o model", input=svm_text(X, y))
    model, scaler = m.load("model"), StandardScaler().fit(X)
    scaled = scaler.transform(X)
    theirs = PCA(3, whiten=True).fit(scaled)
    coordinates = theirs.transform(scaled)
    assert (model.n_components, model.whiten, len(model.steps_)) == (3, True, 1)
    assert_allclose(model.transform(X), coordinates, atol=1e-9)
    assert_allclose(model.to_sklearn().transform(X), coordinates, atol=1e-9)
    restored = scaler.inverse_transform(theirs.inverse_transform(coordinates))
    assert_allclose(model.inverse_transform(coordinates), restored, atol=1e-9)
    assert_allclose(model.score_samples(X), PCA(3).fit(scaled).score_samples(scaled))


def test_a_whitened_truncated_svd_is_exported_with_a_scaler(run):
    run("reduce - --components 2 --whiten --no-centre -o model", input=svm_text(X, y))
    model = m.load("model")
    assert type(model) is m.TruncatedSVD
    assert_allclose(model.to_sklearn().transform(X), model.transform(X), atol=1e-9)


def test_the_commands_topics_are_pythons(run):
    Path("lines.txt").write_text("\n".join(DOCUMENTS))
    run("topics lines.txt --topics 3 -o model")
    loaded = m.load("model")
    fitted = m.LSA(**loaded.get_params()).fit(DOCUMENTS)
    assert_array_equal(loaded.transform(DOCUMENTS), fitted.transform(DOCUMENTS))
    assert loaded.search("violin") == fitted.search("violin")


@pytest.mark.parametrize(
    "flags", ["", "--model perceptron", "--model knn", "--lsa 3 --model linear-svc"]
)
def test_a_model_of_a_text_column_takes_documents(run, flags):
    table = pd.DataFrame({"words": DOCUMENTS, "subject": LABELS}).to_csv(index=False).encode()
    run(f"train - --text words --target subject -o model {flags}", input=table)
    m.load("model").save("again")
    model, (new, labels) = m.load("again"), corpus(12, seed=1)
    assert_array_equal(model.predict(new), labels)
    assert_array_equal(predicted(run, "again -", table), model.predict(DOCUMENTS))
    with pytest.raises(ValueError, match="reads documents cannot be exported"):
        model.to_sklearn()
    numbers, labels = blobs(s=20)
    assert_array_equal(model.fit(numbers - 10, labels).predict(numbers - 10), labels)
