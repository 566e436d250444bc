"""corel5k with the GIST features that INRIA published (Guillaumin et al.)."""

from pathlib import Path

import numpy as np

from bimlc.datasets.dataset import Dataset


def read_corel5k_gist(folder: Path) -> Dataset:
    parts = ("train", "test")
    X = np.vstack([read_vectors(folder / f"corel5k_{part}_Gist.fvec") for part in parts])
    Y = np.vstack([read_vectors(folder / f"corel5k_{part}_annot.hvecs") for part in parts])
    words = (folder / "corel5k_words.txt").read_text(encoding="utf-8").split()
    names = [f"gist{j}" for j in range(X.shape[1])]
    return Dataset(X.astype(np.float64), Y.astype(np.int32), names, words)


def read_vectors(path: Path) -> np.ndarray:
    """Each row of a .fvec or .hvecs file is its length, then its values."""
    length_type, value_type = ("<u4", "<f4") if path.suffix == ".fvec" else ("<u2", "<u2")
    length = int(np.fromfile(path, length_type, count=1)[0])
    return np.fromfile(path, [("length", length_type), ("values", value_type, length)])["values"]
