"""A dense or sparse matrix in one form, from which compiled loops read single rows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix


class Rows(NamedTuple):
    """CSR's three arrays in float32. No indices means dense rows."""

    indptr: Array
    indices: Array
    data: Array
    squared_norms: Array
    by_length: Array  # in this order, the processor foresees where each row ends


def store_rows(Z: Matrix) -> Rows:
    single = Z.astype(np.float32)
    if sparse.issparse(Z):
        indptr, indices, data = single.indptr, single.indices, single.data
    else:
        indptr, indices, data = np.arange(len(Z) + 1) * Z.shape[1], np.empty(0), single.ravel()
    by_length = np.argsort(np.diff(indptr), kind="stable").astype(np.uint32)
    # Unsigned indices spare numba its checks for negative ones.
    return Rows(
        indptr.astype(np.uint64), indices.astype(np.uint32), data, (Z * Z).sum(axis=1), by_length
    )
