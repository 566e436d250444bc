"""Write small data files for the readers' tests."""

import io

import h5py
import numpy as np
from scipy import sparse

from bimlc.models.arrays import dense


def write(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return folder / name


def arrays(data):
    return dense(data.X).tolist(), data.Y.tolist()


def tags_of(data):
    return [{name for name, bit in zip(data.label_names, y, strict=True) if bit} for y in data.Y]


def said(data):
    return "\n".join(data.notices)


def matlab_73(variables):
    """As MATLAB lays it out: a header of its own, transposed matrices, and sparse groups."""
    with h5py.File(content := io.BytesIO(), "w", userblock_size=512) as root:
        for name, matrix in variables.items():
            if sparse.issparse(matrix):
                matrix, node = sparse.csc_array(matrix), root.create_group(name)
                node.attrs["MATLAB_sparse"] = np.uint64(matrix.shape[0])
                node["jc"] = matrix.indptr.astype(np.uint64)
                if matrix.nnz:
                    node["data"], node["ir"] = matrix.data, matrix.indices.astype(np.uint64)
            else:
                node = root.create_dataset(name, data=np.asarray(matrix).T, compression="gzip")
            node.attrs["MATLAB_class"] = np.bytes_("double")
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + content.getvalue()[128:]
