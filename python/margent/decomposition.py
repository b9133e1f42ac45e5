"""PCA and the truncated SVD, with the names and parameters of `sklearn.decomposition`, and LSA."""

from ._lsa import LSA
from ._pca import PCA, TruncatedSVD

__all__ = ["LSA", "PCA", "TruncatedSVD"]
