"""NumPy archives with the arrays X and Y and, optionally, feature_names and label_names."""

import zipfile
from pathlib import Path

import numpy as np

from bimlc.datasets.formats.limits import check_zip
from bimlc.datasets.formats.opening import open_bytes
from bimlc.datasets.formats.raw_table import RawTable, some
from bimlc.errors import DatasetError

_KEYS = ("x", "y", "feature_names", "label_names")
_REMEDY = "Write it with numpy.savez(path, X=X, Y=Y), from dense arrays of numbers."


def read_npz(path: Path) -> RawTable:
    with open_bytes(path) as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        check_zip(zipfile.ZipFile(file), path)
        try:
            arrays = {
                key.lower(): np.asarray(archive[key]) for key in archive if key.lower() in _KEYS
            }
        except Exception as error:  # NumPy passes on whatever parsing a header raises
            raise DatasetError(f"{path}: an array cannot be read ({error}). {_REMEDY}") from error
        if "x" not in arrays:
            raise DatasetError(f"{path}: there is no array X among {some(archive)}. {_REMEDY}")

    X = arrays["x"]
    Y = arrays.get("y", np.empty((*X.shape[:1], 0)))
    Y = Y[:, None] if Y.ndim == 1 else Y
    if X.ndim != 2 or Y.ndim != 2 or len(X) != len(Y) or {X.dtype.kind, Y.dtype.kind} - set("biuf"):
        raise DatasetError(
            f"{path}: X is {X.dtype} of shape {X.shape} and Y is {Y.dtype} of shape {Y.shape}, "
            f"but both need one row for each example. {_REMEDY}"
        )
    names = []
    for key, prefix, width in (("feature_names", "f", X.shape[1]), ("label_names", "", Y.shape[1])):
        given = arrays.get(key, np.array([f"{prefix}{j}" for j in range(width)]))
        if given.shape != (width,):
            raise DatasetError(f"{path}: {key} has shape {given.shape}. It needs {width} names.")
        names += given.astype(str).tolist()
    cells, labels = np.hstack([X, Y], dtype=np.float64), range(X.shape[1], len(names))
    return RawTable(path, names, cells, np.arange(1, len(X) + 1), label_columns=labels)
