"""The online estimators in River's pipelines and evaluators."""

import pytest
from river import compose, datasets, ensemble, evaluate, feature_extraction, metrics, preprocessing

import margent
from margent import AdaptiveSVC, OnlineKNN, OnlineSVC, OnlineSVR

CLASSIFIERS = [OnlineSVC, OnlineKNN, AdaptiveSVC]


@pytest.mark.parametrize("delay", [0, 10])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_rivers_evaluator_agrees_with_ours(kind, delay):
    rows = list(datasets.Phishing())
    theirs = evaluate.progressive_val_score(
        rows, kind(), metrics.Accuracy(), delay=delay + 1, show_memory=True
    )
    X, y = [list(x.values()) for x, _ in rows], [label for _, label in rows]
    ours = margent.prequential(kind(), X, y, delay=delay)
    # River leaves out the rows that had no answer.
    assert theirs.get() * ours.predictions.count() == pytest.approx(ours.accuracy * len(rows))
    assert ours.accuracy > 0.85


def test_a_pipeline_learns_words():
    model = feature_extraction.BagOfWords() | OnlineSVC(kernel="linear")
    for text, label in [("win a prize now", "spam"), ("lunch at noon", "ham")] * 3:
        model.learn_one(text, label)
    assert [model.predict_one(text) for text in ("your prize", "late lunch")] == ["spam", "ham"]
    assert model.clone().predict_one("your prize") is None


def test_a_regression_pipeline_beats_the_mean():
    rows = list(datasets.synth.Friedman(seed=1).take(1000))
    model = compose.Pipeline(preprocessing.StandardScaler(), OnlineSVR(C=10, scale=False))
    assert evaluate.progressive_val_score(rows, model, metrics.R2()).get() > 0.7


def test_a_voting_ensemble_takes_them():
    model = ensemble.VotingClassifier([kind() for kind in CLASSIFIERS], use_probabilities=False)
    assert evaluate.progressive_val_score(datasets.Phishing(), model, metrics.F1()).get() > 0.85
