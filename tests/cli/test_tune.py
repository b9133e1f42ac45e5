"""train --tune. With a fold for each row, its folds are those of scikit-learn's LeaveOneOut."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from results import report
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from samples import blobs, svm_text, wave

ONE_OUT = "-o m --tune --model ridge --alpha 2 --folds 12 --scoring neg-mean-absolute-error"


def left_out_score(steps, X, y):
    peer = make_pipeline(*steps, Ridge(2))
    return cross_val_score(peer, X, y, cv=LeaveOneOut(), scoring="neg_mean_absolute_error").mean()


def test_scaling_and_pca_are_fitted_to_each_training_fold(run):
    X, y = wave(12, d=4)
    X *= [1, 100, 1, 5]
    Path("data").write_bytes(svm_text(X, y))
    found = report(run, f"train data {ONE_OUT} --pca 2")["tuning"]
    assert found["score"] == pytest.approx(left_out_score([StandardScaler(), PCA(2)], X, y))


def test_missing_cells_are_filled_from_each_training_fold(run):
    X, y = wave(12, d=2)
    X[[2, 5, 7], 0] = np.nan
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y}).to_csv("data.csv", index=False)
    found = report(run, f"train data.csv --target y {ONE_OUT} --scale none")["tuning"]
    imputer = SimpleImputer(strategy="median", add_indicator=True)
    assert found["score"] == pytest.approx(left_out_score([imputer], X, y))


def test_words_are_weighted_by_each_training_fold(run):
    rng = np.random.RandomState(0)
    texts = [" ".join(f"w{word}" for word in rng.randint(20, size=5)) for _ in range(12)]
    y = rng.randn(12)
    pd.DataFrame({"text": texts, "y": y}).to_csv("data.csv", index=False)
    found = report(run, f"train data.csv --text text {ONE_OUT}")["tuning"]
    assert found["score"] == pytest.approx(left_out_score([TfidfVectorizer()], texts, y), 1e-4)


def test_a_curved_boundary_goes_to_the_kernel_and_equal_fits_give_equal_files(run):
    Path("data").write_bytes(svm_text(*make_circles(80, noise=0.05, factor=0.4, random_state=0)))
    found = report(run, "train data -o m --tune")
    tuning = found["tuning"]
    assert (found["model"], tuning["other_model"], tuning["baseline"]) == ("svc", "logistic", 0.5)
    assert tuning["score"] > 0.95 > 0.7 > tuning["other_score"]
    assert report(run, "inspect m")["tuning"] == tuning
    run("train data -o again --tune --threads 1")
    assert Path("again").read_bytes() == Path("m").read_bytes()


def test_the_grid_is_the_one_asked_for(run):
    Path("data").write_bytes(svm_text(*blobs(s=1)))
    found = report(run, "train data -o m --tune --Cs 0.1,10 --gammas 0.5,2 --exhaustive --folds 3")
    trials = {(trial["C"], trial["gamma"]): trial["scores"] for trial in found["trials"]}
    assert list(trials) == [(0.1, 0.5), (0.1, 2), (10, 0.5), (10, 2)]
    best = trials[found["C"], found["gamma"]]
    assert np.mean(best) == pytest.approx(max(map(np.mean, trials.values())))
    assert found["tuning"]["standard_error"] == pytest.approx(np.std(best, ddof=1) / np.sqrt(3))
    assert {trial["C"] for trial in report(run, "train data -o m --tune --C 3")["trials"]} == {3}


def test_probabilities_survive_the_win_of_a_linear_model(run):
    Path("data").write_bytes(svm_text(*blobs(s=9)))
    assert report(run, "train data -o m --tune --probability")["model"] == "logistic"
    assert "feature 1" in run("inspect m").stdout.decode()


def test_a_tuned_alpha_is_the_one_that_scikit_learn_would_take(run):
    X, y = wave(d=5)
    Path("data").write_bytes(svm_text(X, y))
    found = report(run, "train data -o m --tune --model lasso --scale none --tol 1e-9")
    assert_allclose(found["weights"], Lasso(found["alpha"], tol=1e-12).fit(X, y).coef_, atol=1e-6)
    again = report(
        run, f"train data -o m --tune --model lasso --scale none --alpha {found['alpha']}"
    )
    assert again["tuning"]["score"] == pytest.approx(found["tuning"]["score"], abs=1e-3)


def test_the_unit_of_the_targets_changes_no_score(run):
    X, y = wave(80)
    scores = []
    for unit in (2.0**-20, 2.0**20):
        Path("data").write_bytes(svm_text(X, y * unit))
        scores.append(report(run, "train data -o m --tune --task regression")["tuning"]["score"])
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)
    assert scores[0] > 0.5


def test_a_search_with_no_time_still_gives_a_model_and_says_so(run):
    Path("data").write_bytes(svm_text(*blobs(s=9)))
    result = run("train data -o m --tune --time-limit 1e-9")
    assert "before it had scored anything" in result.stderr
    assert report(run, "evaluate m data")["accuracy"] == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--folds 3", "--folds applies only with --tune"),
        ("--tune --model knn", "it tunes svc, svr"),
        ("--tune --model ridge --bound 1", "--bound"),
        ("--tune --C 1 --Cs 1,2", "excludes"),
        ("--tune --gamma auto", "--gamma must be a number"),
        ("--tune --kernel linear --gammas 1,2", "no gamma"),
        ("--tune --scoring r2", "not for a classifier"),
        ("--tune --Cs 0,5", "C must be positive"),
    ],
)
def test_what_cannot_be_tuned_is_refused(run, flags, cause):
    assert cause in run(f"train data -o m {flags}", 2).stderr
