"""Random data survive each format, and damage gives an error of ours or a readable result."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from data_files import matlab_73, tags_of, write
from scipy import sparse
from scipy.io import savemat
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


def sparse_npz(X, Y):
    sparse.save_npz(content := io.BytesIO(), sparse.csr_array(np.hstack([X, Y])))
    return content.getvalue()


def matlab(**variables):
    savemat(content := io.BytesIO(), variables, do_compression=True)
    return content.getvalue()


def frame(X, Y):
    return pd.DataFrame(_rows(X, Y), columns=_names(X, Y))


def records(X, Y):
    return [dict(zip(_names(X, Y), row, strict=True)) for row in _rows(X, Y)]


def zipped(X, Y):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", separated(X, Y))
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
    "sparse.npz": sparse_npz,
    "spaces.arff": lambda X, Y: _arff(X, Y, lambda row: " ".join(map(str, row)) + " {2}% ok"),
    "signs.csv": lambda X, Y: separated(X, 2 * Y - 1),
    "a.svm.bz2": lambda X, Y: bz2.compress(libsvm(X, Y)),
    "a.csv.xz": lambda X, Y: lzma.compress(separated(X, Y), preset=0),
    "a.zip": zipped,
    "a.mat": lambda X, Y: matlab(data=X, target=2 * Y.T - 1),
    "sparse.mat": lambda X, Y: matlab(X=sparse.csc_array(X), Y=sparse.csc_array(Y * 1.0)),
    "hdf5.mat": lambda X, Y: matlab_73({"data": sparse.csc_array(X), "target": Y.T}),
    "a.parquet": lambda X, Y: frame(X, Y).to_parquet(),
    "a.json": lambda X, Y: json.dumps(records(X, Y), indent=1).encode(),
    "a.jsonl": lambda X, Y: "\n".join(map(json.dumps, records(X, Y))).encode(),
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
    for seed in range(90):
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
    assert len(messages) > 30
    assert all(name in message for message in messages)


def _csv(rows, spell):
    return pd.DataFrame(
        {"text": [t for t, _ in rows], "tags": [spell(x) for _, x in rows]}
    ).to_csv()


def _postgres(tags):
    return "{" + ",".join(f'"{tag}"' if "," in tag or " " in tag else tag for tag in tags) + "}"


PLAIN_TAGS = ["red", "c++", "c#", ".net", "płatność", "账单", "x-ray", "men's", "7up", "🙂"]
ANY_TAGS = [*PLAIN_TAGS, "big cat", "salt, pepper", "a;b|c"]
TAGGED_WRITERS = {
    "list.csv": (ANY_TAGS, lambda rows: _csv(rows, list)),
    "tuple.csv": (ANY_TAGS, lambda rows: _csv(rows, tuple)),
    "set.csv": (ANY_TAGS, lambda rows: _csv(rows, set)),
    "array.csv": (ANY_TAGS, lambda rows: _csv(rows, lambda tags: np.array(tags, object))),
    "repr.csv": (ANY_TAGS, lambda rows: _csv(rows, lambda tags: repr(np.array(tags)))),
    "scalars.csv": (ANY_TAGS, lambda rows: _csv(rows, lambda tags: list(np.array(tags)))),
    "json.csv": (ANY_TAGS, lambda rows: _csv(rows, json.dumps)),
    "postgres.csv": (ANY_TAGS, lambda rows: _csv(rows, _postgres)),
    "angles.csv": (ANY_TAGS, lambda rows: _csv(rows, lambda x: "".join(f"<{t}>" for t in x))),
    "bars.csv": (PLAIN_TAGS, lambda rows: _csv(rows, lambda tags: f"|{'|'.join(tags)}|")),
    "a.parquet": (ANY_TAGS, lambda rows: pd.DataFrame(rows, columns=["text", "tags"]).to_parquet()),
    "a.json": (ANY_TAGS, lambda rows: json.dumps([{"text": t, "tags": x} for t, x in rows])),
    "fasttext.txt": (
        PLAIN_TAGS,
        lambda rows: "".join(f"{''.join(f'__label__{t} ' for t in x)}{text}\n" for text, x in rows),
    ),
    "libmultilabel.txt": (
        PLAIN_TAGS,
        lambda rows: "".join(f"{i}\t{' '.join(x)}\t{text}\n" for i, (text, x) in enumerate(rows)),
    ),
}


@pytest.mark.parametrize("name", TAGGED_WRITERS)
def test_tags_and_texts_survive(tmp_path, name):
    vocabulary, writer = TAGGED_WRITERS[name]
    for seed in range(15):
        rng = np.random.default_rng(seed)
        tags = [rng.permutation(vocabulary)[:n].tolist() for n in rng.permutation([0, 1, 2, 4, 10])]
        texts = [f'"{rng.choice(ANY_TAGS)} is {i} in all' for i in range(len(tags))]
        path = write(tmp_path, name, writer(list(zip(texts, tags, strict=True))))
        data = read_dataset(path, None if name.endswith(".txt") else "tags")
        assert (tags_of(data), data.texts["text"]) == (list(map(set, tags)), texts), f"seed {seed}"
