"""Exact SVMs for data that is spread over a Dask cluster. They use the current `Client`."""

try:
    import dask.array  # noqa: F401
    import distributed  # noqa: F401
except ImportError as error:
    raise ImportError("margent.dask needs Dask: pip install 'margent[dask]'") from error

from ._rounds import Round
from ._search import SVCCV, SVRCV
from ._svm import SVC, SVR

__all__ = ["SVC", "SVCCV", "SVR", "SVRCV", "Round"]
