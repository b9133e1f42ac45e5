"""scikit-learn's words for a failure, which follow ours because programs and filters match them."""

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


def kernel_limit(max_iter: int | None) -> str:
    return (
        f"Solver terminated early (max_iter={max_iter}).  Consider pre-processing your data with "
        "StandardScaler or MinMaxScaler."
    )


def with_phrase(message: str, phrase: str) -> str:
    return f"{message}. In scikit-learn's words: {phrase}"


def add_phrase(error: ValueError, weights: Floats | None) -> None:
    """Adds to an error from a kernel machine's fit, if scikit-learn has words for it."""
    message = str(error)
    phrase = next((words for part, words in _FOR_ERRORS.items() if part in message), None)
    if "weight" in message and weights is not None and (weights <= 0).all():
        phrase = _NO_WEIGHT
    if phrase is not None:
        error.args = (with_phrase(message, phrase),)
