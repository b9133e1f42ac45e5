"""scikit-learn's own tests of `sklearn.svm`, run from where they are installed on our classes."""

import contextlib
import functools
import importlib
import inspect
import re
from unittest import mock

import pytest
import sklearn.linear_model
import sklearn.svm
from sklearn.utils.fixes import parse_version

import margent
from margent._parameters import Estimator

#: For each reason, the cases that must fail. A `*` stands for any text.
EXCEPTIONS = {
    "it tests private internals": [
        "TestSvm::test_tweak_params",
        "TestSvm::test_svc_raises_error_internal_representation",
        "TestSvm::test_dual_auto[*]",
        "TestSvm::test_dual_auto_edge_cases",
    ],
    "probability is not deprecated here": [
        "TestSvm::test_probability_raises_futurewarning[*]",
        "TestSvm::test_svc_nusvc_probA_probB_deprecated[*]",
    ],
    "the intercept is not penalised by default": [
        "TestSvm::test_dense_liblinear_intercept_handling",
        "TestSparse::test_sparse_liblinear_intercept_handling",
    ],
    "sparse input is accepted after a dense fit": ["TestSvm::test_bad_input[*]"],
    "a negative weight is refused": [
        "TestSvm::test_negative_weights_svc_leave_just_one_label[*]",
        "TestSvm::test_negative_weights_svc_leave_two_labels[partial-mask-label-1-*]",
        "TestSvm::test_negative_weight_equal_coeffs[partial-mask-label-1-*]",
    ],
    "a kernel of the wrong shape is refused": ["TestSvm::test_svr_errors"],
    "dual is a hint, so no loss or penalty is refused for it": [
        "TestSvm::test_linearsvc_parameters[True-l1-*]",
        "TestSvm::test_linearsvc_parameters[False-*-hinge]",
    ],
    "the linear kernel and its matrix agree to rounding error, not to the last bit": [
        "TestSvm::test_custom_kernel_not_array_input[SVR]"
    ],
}

pytestmark = [
    # Some of the tests stop a fit early on purpose, and scikit-learn's settings let that pass.
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning"),
    pytest.mark.skipif(
        parse_version(sklearn.__version__).release < (1, 9),
        reason="the exceptions are those of the current release's tests",
    ),
]


@contextlib.contextmanager
def our_classes():
    ours = {name: getattr(margent.svm, name) for name in sklearn.svm.__all__}
    with (
        mock.patch.multiple(sklearn.svm, **ours),
        mock.patch.object(sklearn.linear_model, "LogisticRegression", margent.LogisticRegression),
    ):
        yield


@contextlib.contextmanager
def only_ours_run():
    """Fails if the block fits one of scikit-learn's SVMs, or makes none of our estimators."""
    theirs = mock.Mock(side_effect=AssertionError("scikit-learn's own estimator was fitted"))
    store = Estimator._store_parameters
    with (
        mock.patch("sklearn.svm._base.BaseLibSVM.fit", theirs),
        mock.patch("sklearn.svm._classes._fit_liblinear", theirs),
        mock.patch.object(Estimator, "_store_parameters", side_effect=store, autospec=True) as made,
    ):
        yield
    assert not theirs.called
    assert made.called, "no estimator of margent's was made"


def on_our_classes(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        with our_classes(), only_ours_run():
            test(*arguments, **keywords)

    return staticmethod(run)


def suite(name):
    """A class with the tests of that module, which is imported with our names in place."""
    with our_classes():
        module = importlib.import_module(f"sklearn.svm.tests.{name}")
    tests = inspect.getmembers(module, inspect.isfunction)
    return type(name, (), {n: on_our_classes(test) for n, test in tests if n.startswith("test_")})


TestSvm, TestSparse = suite("test_svm"), suite("test_sparse")


def is_case(pattern, item):
    name = f"{item.parent.name}::{item.name}"
    return re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), name) is not None


@pytest.fixture
def global_random_seed():
    """The default of scikit-learn's fixture."""
    return 42


@pytest.fixture(autouse=True)
def exceptions(request):
    for reason, patterns in EXCEPTIONS.items():
        if any(is_case(pattern, request.node) for pattern in patterns):
            request.applymarker(pytest.mark.xfail(reason=reason, strict=True))


def test_every_exception_still_exists(request):
    suites = [node for node in request.node.parent.collect() if isinstance(node, pytest.Class)]
    items = [item for node in suites for item in node.collect()]
    patterns = [pattern for listed in EXCEPTIONS.values() for pattern in listed]
    assert [p for p in patterns if not any(is_case(p, item) for item in items)] == []


def test_a_fit_by_scikit_learn_would_be_noticed():
    with pytest.raises(AssertionError, match="scikit-learn's own estimator"), only_ours_run():
        sklearn.svm.SVC().fit([[0], [1]], [0, 1])
