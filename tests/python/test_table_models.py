"""A model that the command line trained on a table predicts from data frames."""

import datetime
import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import margent as m

RELEASED = Path(__file__).parents[1] / "models/table.format1.model"


def pupils(rows=120, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": np.arange(rows) + 1,
            "mark": random.integers(0, 21, rows).astype(float),
            "town": random.choice(["Oslo", "Bodø", "北京", "None"], rows),
            "class": random.choice([3, 11, 40], rows),
            "boards": random.random(rows) < 0.3,
            "born": pd.Timestamp("2010-01-01")
            + pd.to_timedelta(random.integers(0, 900, rows), "D"),
        }
    )
    merit = frame["mark"] + 6 * (frame["town"] == "Oslo") + random.normal(0, 3, rows)
    frame["excellent"] = np.where(merit > 12, "yes", "no")
    frame.loc[::7, "mark"] = np.nan
    return frame


TRAINING, NEW = pupils(), pupils(40, seed=1)


def csv_of(frame):
    return frame.to_csv(index=False).encode()


def trained(run, flags="", frame=TRAINING, command="train --target excellent --category class"):
    run(f"{command} - -o model {flags}", input=csv_of(frame))
    return m.load("model")


def test_it_is_scikit_learns_pipeline(run):
    model = trained(run, "--model logistic --tol 1e-8")

    def in_days(frame):
        return frame.assign(born=(frame["born"] - pd.Timestamp(0)).dt.days)

    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["mark", "born"]),
        (MissingIndicator(), ["mark"]),
        (OneHotEncoder(), ["town", "class", "boards"]),
    )
    theirs = make_pipeline(columns, LogisticRegression(tol=1e-10, max_iter=1000))
    theirs.fit(in_days(TRAINING), TRAINING["excellent"])
    assert_allclose(model.predict_proba(NEW), theirs.predict_proba(in_days(NEW)), atol=1e-5)
    assert list(model.feature_names_in_) == ["mark", "town", "class", "boards", "born"]
    assert len(model.encoded_features_) == model.coef_.shape[1] == 12


def test_every_form_of_the_table_gives_the_same_values(run):
    model = trained(run)
    shouted = NEW.assign(town=" " + NEW["town"].str.upper()).rename(columns=str.upper)
    forms = [
        NEW[NEW.columns[::-1]],
        shouted,
        NEW.convert_dtypes(),
        NEW.astype(object),
        NEW.astype("string"),
        NEW.astype("category"),
        NEW.astype({"class": "float32", "boards": int, "born": "datetime64[s]"}),
        NEW.assign(born=NEW["born"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        NEW.assign(born=NEW["born"].dt.date),
        pd.read_csv(io.BytesIO(csv_of(NEW))),  # It reads the town "None" as missing.
        NEW.to_dict("list"),
        NEW.to_records(),
        NEW.to_numpy().tolist(),
        NEW[model.feature_names_in_].set_axis(range(5), axis=1),
    ]
    expected = model.decision_function(NEW)
    for number, form in enumerate(forms):
        assert_array_equal(model.decision_function(form), expected, err_msg=f"form {number}")


@pytest.mark.parametrize("flags", ["excellent", "excellent --model knn", "mark --model ridge"])
def test_it_predicts_as_the_command_does_and_after_saving(run, flags):
    model = trained(run, f"--target {flags}", command="train")
    printed = run("predict model -", input=csv_of(NEW)).stdout
    expected = pd.read_csv(io.BytesIO(printed), dtype=str)["prediction"].tolist()
    model.save("again")
    assert run("predict again -", input=csv_of(NEW)).stdout == printed
    for copy in (model, pickle.loads(pickle.dumps(model)), m.load("again")):
        predicted = copy.predict(NEW)
        assert_array_equal(predicted, np.array(expected).astype(predicted.dtype))


def test_centres_and_components_take_frames(run):
    centres = trained(run, "--clusters 3", command="cluster")
    assert_array_equal(centres.transform(NEW).argmin(axis=1), centres.predict(NEW))
    run("train - -o model --target excellent --pca 2", input=csv_of(TRAINING))
    assert m.load("model").score(NEW, NEW["excellent"]) > 0.5


def test_true_and_false_come_back_as_flags(run):
    flags = TRAINING.assign(excellent=np.where(TRAINING["excellent"] == "yes", "TRUE", "FALSE"))
    model, named = trained(run, frame=flags), trained(run)
    assert_array_equal(model.predict(NEW), named.predict(NEW) == "yes")
    assert model.score(NEW, NEW["excellent"] == "yes") == named.score(NEW, NEW["excellent"])
    model.save("again")
    assert b"TRUE" in run("predict again -", input=csv_of(NEW)).stdout


def test_only_a_model_of_plain_numbers_goes_to_scikit_learn(run):
    with pytest.raises(ValueError, match="reads categories"):
        m.load(RELEASED).to_sklearn()
    numbers = TRAINING[["mark", "class", "excellent"]].dropna()
    model = trained(run, frame=numbers, command="train --target excellent")
    X = numbers[model.feature_names_in_]
    assert_allclose(model.to_sklearn().decision_function(X), model.decision_function(numbers))


ROWS = {"mark": [9, 1, 9], "town": ["Oslo", None, "oslo"], "born": [datetime.date(2010, 1, 9)] * 3}


def test_score_reads_labels_as_training_did():
    model = m.load(RELEASED)
    assert list(model.predict(ROWS)) == ["yes", "no", "yes"]
    assert model.score(ROWS, [" YES", None, "perhaps"]) == 0.5
    assert model.score(ROWS, ["yes", "no", "no"], sample_weight=[1, 2, 1]) == 0.75


def test_it_says_what_is_wrong_with_a_frame():
    model = m.load(RELEASED)
    with pytest.warns(UserWarning, match="column 'town' .* 2 of its cells, such as 'Rome'"):
        model.predict(ROWS | {"town": ["Rome", "Oslo", "Bern"]})
    for X, cause in [
        ({"mark": [1], "town": ["Oslo"]}, "no column 'born'"),
        (ROWS | {"mark": [1, "away", 2]}, "row 1: column 'mark' must hold numbers, got 'away'"),
        (ROWS | {"mark": [1, np.inf, 2]}, "row 1: column 'mark'"),
        (ROWS | {"town": ["Oslo"]}, "column 'town' has 1 rows"),
        (ROWS | {"mark": 3}, "column 'mark' must be a list"),
        (pd.DataFrame(ROWS)[:0], "no rows"),
        (np.zeros((2, 6)), "needs 5, or one fewer"),
        ([1, 2, 3], "a data frame"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(X)


def test_a_new_fit_forgets_the_table():
    model = m.load(RELEASED).fit([[0.0], [1.0]], [0, 1])
    assert list(model.predict([[-5.0], [5.0]])) == [0, 1]
    assert not hasattr(model, "encoded_features_")


def test_a_category_written_with_a_decimal_comma_is_known_from_a_frame(run):
    sizes = ["1,5", "2,5", "large", "small", "none given"] * 6
    frame = pd.DataFrame({"size": sizes, "fits": ["yes" if s == "1,5" else "no" for s in sizes]})
    frame.to_csv("sizes.csv", sep=";", index=False)
    run("train sizes.csv --target fits --C 100 -o sizes.model")
    assert_array_equal(m.load("sizes.model").predict(frame), frame["fits"])
