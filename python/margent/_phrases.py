"""scikit-learn's words for a failure, which follow ours because programs and filters match them."""

from collections.abc import Iterator
from contextlib import contextmanager

from ._arrays import Floats

_NO_WEIGHT = "Invalid input - all samples have zero or negative weights."
_NOT_FINITE = "The dual coefficients or intercepts are not finite at such a scale."

#: By a part of the library's message.
_FOR_ERRORS = {
    "one class has a positive weight": (
        "Invalid input - all samples with positive weights belong to the same class."
    ),
    "too large: the limit": _NOT_FINITE,
    "kernel overflows": _NOT_FINITE,
}

LINEAR_LIMIT = "Liblinear failed to converge, increase the number of iterations."
MLE_NEEDS_ROWS = "n_components='mle' is only supported if n_samples >= n_features"
NO_VOTES = (
    "All neighbors of some sample is getting zero weights. Please modify 'weights' to avoid this "
    "case if you are using a user-defined function."
)


def kernel_limit(max_iter: int | None) -> str:
    return (
        f"Solver terminated early (max_iter={max_iter}).  Consider pre-processing your data with "
        "StandardScaler or MinMaxScaler."
    )


def component_limit(wanted: object, shape: tuple[int, int]) -> str:
    return (
        f"n_components={wanted} must be between 1 and min(n_samples, n_features)={min(shape)} with "
        f"n_samples={shape[0]}, n_features={shape[1]}"
    )


def cluster_limit(wanted: int, rows: int) -> str | None:
    return f"n_samples={rows} should be >= n_clusters={wanted}." if wanted > rows else None


def empty_clusters(found: int, wanted: int) -> str:
    return (
        f"Number of distinct clusters ({found}) found smaller than n_clusters ({wanted}). "
        "Possibly due to duplicate points in X."
    )


def neighbor_limit(wanted: int, rows: int, asked: int | None) -> str | None:
    """`asked` is the number of samples, or None if the training rows ask about each other."""
    if wanted <= rows - (asked is None):
        return None
    return (
        f"Expected n_neighbors {'<' if asked is None else '<='} n_samples_fit, but n_neighbors = "
        f"{wanted}, n_samples_fit = {rows}, n_samples = {asked or rows}"
    )


def with_phrase(message: str, phrase: str) -> str:
    return f"{message}. In scikit-learn's words: {phrase}"


@contextmanager
def phrased(phrase: str | None) -> Iterator[None]:
    """Adds the phrase, if there is one, to an error from the block."""
    try:
        yield
    except ValueError as error:
        if phrase is not None:
            error.args = (with_phrase(str(error), phrase),)
        raise


def add_phrase(error: ValueError, weights: Floats | None) -> None:
    """Adds to an error from a kernel machine's fit, if scikit-learn has words for it."""
    message = str(error)
    phrase = next((words for part, words in _FOR_ERRORS.items() if part in message), None)
    if "weight" in message and weights is not None and (weights <= 0).all():
        phrase = _NO_WEIGHT
    if phrase is not None:
        error.args = (with_phrase(message, phrase),)
