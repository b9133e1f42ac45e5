"""The kernel machines in scikit-learn's world: its parameters, files, threads and interruption."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import sklearn.svm
from numpy.testing import assert_array_equal

import margent
from margent import SVC
from samples import NAMES, blobs, data_for, outputs


@pytest.mark.oldest
@pytest.mark.parametrize("name", NAMES)
def test_the_parameters_include_scikit_learns(name):
    ours, theirs = (getattr(module, name)().get_params() for module in (margent.svm, sklearn.svm))
    getattr(margent, name)(**theirs).fit(*data_for(name))
    theirs.pop("probability", None)  # Its default there marks it as deprecated.
    assert theirs.items() <= ours.items()


def test_ties_are_broken_as_in_scikit_learn():
    X, y = blobs(k=3, s=0.3)
    grid = np.random.RandomState(1).randn(3000, 2)
    ours, theirs = (k(break_ties=True, tol=1e-9).fit(X, y) for k in (SVC, sklearn.svm.SVC))
    assert_array_equal(ours.predict(grid), theirs.predict(grid))
    assert (ours.predict(grid) != SVC().fit(X, y).predict(grid)).any()


@pytest.mark.parametrize("name", NAMES)
def test_files_and_pickles_keep_every_bit(name, tmp_path):
    X, y = data_for(name)
    model = getattr(margent, name)(kernel="poly", degree=2, coef0=1.5).fit(X, y)
    model.save(tmp_path / "m")
    for copy in (margent.load(tmp_path / "m"), pickle.loads(pickle.dumps(model, protocol=0))):
        assert type(copy) is type(model)
        assert copy.get_params() | {"random_state": 0} == model.get_params() | {"random_state": 0}
        assert_array_equal(outputs(copy, X), outputs(model, X))


@pytest.mark.parametrize(
    "labels", [["猫", "dog"], [False, True], [-3, 2**60 + 1], np.int8([3, 9]), [1.0, 5.0]]
)
def test_labels_and_column_names_survive_a_file(labels, tmp_path):
    X, y = blobs()
    frame = pd.DataFrame(X, columns=["höhe", "b"])
    y = np.array(labels)[y]
    model = SVC(class_weight={y[0].item(): 2}).fit(frame, y)
    model.save(tmp_path / "m")
    loaded = margent.load(tmp_path / "m")
    assert_array_equal(loaded.predict(frame), model.predict(frame), strict=True)
    assert loaded.class_weight == model.class_weight
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(frame[["b", "höhe"]])


def test_file_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        margent.load(tmp_path / "absent")
    (tmp_path / "text").write_text("svm_type c_svc")
    with pytest.raises(ValueError, match="text: this is not a margent model"):
        margent.load(tmp_path / "text")
    with pytest.raises(ValueError, match="use pickle"):
        SVC(kernel=lambda A, B: A @ B.T).fit(*blobs()).save(tmp_path / "m")


def test_fits_at_once_and_on_any_thread_count_give_the_same_bits():
    X, y = blobs(2500, k=3)

    def fit(n_jobs):
        return SVC(probability=True, random_state=1, n_jobs=n_jobs).fit(X, y).predict_proba(X)

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(fit, [1, 2, 8, None, -1, -2, 3, 1]))
    assert len({result.tobytes() for result in results}) == 1


@pytest.mark.parametrize("form", [np.asarray, np.float32, np.asfortranarray])
def test_python_makes_no_copy_of_the_input(form):
    X, y = blobs(2000, s=30, d=500)
    X = form(X)
    tracemalloc.start()
    SVC().fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10


def test_verbose_reports_on_standard_error(capsys):
    SVC(verbose=True).fit(*blobs())
    assert "converged" in capsys.readouterr().err


def test_the_environment_limits_threads_and_picks_the_instruction_set(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert margent.default_threads() == 1
    monkeypatch.setenv("MARGENT_SIMD", "none")
    with pytest.raises(ValueError, match=margent.instruction_sets()[0]):
        SVC().fit(*blobs())
