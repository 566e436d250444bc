"""Random data survive each format, and damage gives an error of ours or a readable result."""

import csv
import gzip
import io

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import dump_svmlight_file

from bimlc import DatasetError, read_dataset
from bimlc.models.arrays import dense


def _names(X, Y):
    return [f"x {j}, é" for j in range(X.shape[1])] + [f"y'{j}" for j in range(Y.shape[1])]


def _rows(X, Y):
    return [x + y for x, y in zip(X.tolist(), Y.tolist(), strict=True)]


def _arff(X, Y, spell):
    kinds = ["numeric"] * X.shape[1] + ["{0,1}"] * Y.shape[1]
    attributes = (f'@attribute "{n}" {kind}' for n, kind in zip(_names(X, Y), kinds, strict=True))
    return "\n".join(["@relation r", *attributes, "@data", *map(spell, _rows(X, Y))]).encode()


def dense_arff(X, Y):
    return _arff(X, Y, lambda row: ",".join(map(str, row)))


def sparse_arff(X, Y):
    return _arff(X, Y, lambda row: f"{{{','.join(f'{j} {v}' for j, v in enumerate(row) if v)}}}")


def separated(X, Y, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([_names(X, Y), *_rows(X, Y)])
    return text.getvalue().encode()


def libsvm(X, Y):
    dump_svmlight_file(X, Y, content := io.BytesIO(), multilabel=True)
    return f"{len(X)} {X.shape[1]} {Y.shape[1]}\n".encode() + content.getvalue()


def xlsx(X, Y):
    book = openpyxl.Workbook()
    for row in [_names(X, Y), *_rows(X, Y)]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def npz(X, Y):
    np.savez_compressed(content := io.BytesIO(), X=X, Y=Y)
    return content.getvalue()


WRITERS = {
    "dense.arff": dense_arff,
    "sparse.arff": sparse_arff,
    "packed.arff.gz": lambda X, Y: gzip.compress(sparse_arff(X, Y)),
    "a.csv": separated,
    "a.tsv": lambda X, Y: separated(X, Y, "\t"),
    "a.svm": libsvm,
    "a.xlsx": xlsx,
    "a.npz": npz,
}


def random_data(rng):
    n_rows, n_features, n_labels = rng.integers(1, 9, 3)
    X = rng.normal(size=(n_rows, n_features)) * 10.0 ** rng.integers(-8, 8, n_features)
    return X * (rng.random(X.shape) < 0.6), (rng.random((n_rows, n_labels)) < 0.4).astype(int)


@pytest.mark.parametrize("name", WRITERS)
def test_what_is_written_is_read(tmp_path, name):
    for seed in range(25):
        X, Y = random_data(np.random.default_rng(seed))
        (tmp_path / name).write_bytes(WRITERS[name](X, Y))
        data = read_dataset(tmp_path / name, Y.shape[1])
        np.testing.assert_allclose(dense(data.X), X, rtol=1e-14, err_msg=f"seed {seed}")
        np.testing.assert_array_equal(data.Y, Y, err_msg=f"seed {seed}")


@pytest.mark.parametrize("name", WRITERS)
def test_damage_never_gives_a_traceback(tmp_path, name):
    messages = []
    for seed in range(150):
        X, Y = random_data(rng := np.random.default_rng(seed))
        content = WRITERS[name](X, Y)
        at, noise = rng.integers(len(content)), rng.choice(list(b"\0\xff\"'{},:\n-9e?%"), 2)
        ending = [b"", bytes(noise.tolist()) + content[at + 1 :], content[at + 9 :]][seed % 3]
        (tmp_path / name).write_bytes(content[:at] + ending)
        try:
            data = read_dataset(tmp_path / name, Y.shape[1])
        except DatasetError as error:
            messages.append(str(error))
        else:
            assert data.X.shape == (len(data.Y), len(data.feature_names))
            assert np.isin(data.Y, (0, 1)).all()
    assert len(messages) > 50
    assert all(name in message for message in messages)
