"""Fast products of a fixed data matrix, and of its transpose, with dense matrices."""

import numpy as np
from numba import njit
from numpy.typing import DTypeLike
from scipy import sparse

from bimlc.models.arrays import Array, Matrix
from bimlc.models.threads import run_in_parts


class Multiplier:
    """M·R and Mᵀ·R for a dense or sparse M. On sparse M it beats SciPy, and it takes `out`."""

    def __init__(self, matrix: Matrix, dtype: DTypeLike) -> None:
        self.shape, self.dtype = matrix.shape, dtype
        self._matrix = matrix.astype(dtype, copy=False)
        # Row-major storage of the transpose pays for its memory: BLAS is a third faster on it.
        transposed = self._matrix.T
        self._transposed = transposed.tocsr() if sparse.issparse(matrix) else transposed.copy()

    def times(self, right: Array, out: Array | None = None) -> Array:
        return _multiply(self._matrix, right, out)

    def transposed_times(self, right: Array) -> Array:
        return _multiply(self._transposed, right, None)


def _multiply(left: Matrix, right: Array, out: Array | None) -> Array:
    right = right.astype(left.dtype, copy=False)
    if not sparse.issparse(left):
        return np.matmul(left, right, out=out)
    if out is None:
        out = np.empty((left.shape[0], right.shape[1]), left.dtype)
    arguments = left.indptr, left.indices, left.data, np.ascontiguousarray(right), out
    run_in_parts(_multiply_rows, left.shape[0], left.nnz * right.shape[1], *arguments)
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _multiply_rows(
    start: int, stop: int, indptr: Array, indices: Array, data: Array, right: Array, out: Array
) -> None:
    width = right.shape[1]
    total = np.empty(width, right.dtype)
    for row in range(start, stop):
        total[:] = 0
        at, end = indptr[row], indptr[row + 1]
        # Four entries at a time, since loading and storing `total` is the bottleneck.
        while at + 4 <= end:
            a, b, c, d = data[at], data[at + 1], data[at + 2], data[at + 3]
            p, q, r, s = indices[at], indices[at + 1], indices[at + 2], indices[at + 3]
            for j in range(width):
                total[j] += a * right[p, j] + b * right[q, j] + c * right[r, j] + d * right[s, j]
            at += 4
        for entry in range(at, end):
            a, p = data[entry], indices[entry]
            for j in range(width):
                total[j] += a * right[p, j]
        for j in range(width):
            out[row, j] = total[j]
