"""Read a data file of any supported format."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.features import feature_names, read_features, read_texts
from bimlc.datasets.columns.labels import Labels, as_names, find_label_columns, read_labels
from bimlc.datasets.columns.schema import Schema, infer_schema, is_named_like_an_identifier
from bimlc.datasets.dataset import Dataset
from bimlc.datasets.formats.arff import read_arff
from bimlc.datasets.formats.libsvm import read_libsvm
from bimlc.datasets.formats.locations import format_suffix, label_file
from bimlc.datasets.formats.npz import read_npz
from bimlc.datasets.formats.opening import open_text
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.spreadsheet import read_csv, read_xlsx
from bimlc.errors import DatasetError


def read_dataset(path: str | PathLike[str], labels: Labels = None) -> Dataset:
    """Read a MULAN, MEKA, LIBSVM, CSV, TSV, xlsx or .npz file, gzipped or not.

    Parameters
    ----------
    labels : the path of a MULAN XML file, a list of column names, or a count of trailing columns.
        One named column may hold lists of tags. None suits files that mark their own labels.

    Raises
    ------
    DatasetError : with the file, the line and the remedy.
    """
    data, _ = read_with_schema(Path(path), labels)
    data.notices.extend(f"Column {name!r} is free text: see `texts`, not X." for name in data.texts)
    return data


def read_with_schema(
    path: Path,
    labels: Labels,
    roles: Mapping[str, str] | None = None,
    test_path: Path | None = None,
    allow_missing: bool = True,
) -> tuple[Dataset, Schema]:
    """With `test_path`, that file's rows follow, read by the first file's schema."""
    roles = roles or {}
    xml = label_file(path, labels)
    keep_text = [*as_names(labels), *(name for name in roles if roles[name] != "number")]
    table = read_table(path, keep_text)
    with _file_errors(xml or path):
        label_columns = find_label_columns(table, labels, xml)
    others = sorted(set(range(len(table.names))) - set(label_columns))
    schema, notices = infer_schema(table, others, roles)

    def dataset(source: RawTable, columns: list[int]) -> Dataset:
        Y, label_names = read_labels(source.select(columns))
        X, texts = read_features(source, schema, allow_missing), read_texts(source, schema)
        return Dataset(X, Y, feature_names(schema), label_names, texts, source.notices + notices)

    data = dataset(table, label_columns)
    if not data.feature_names and not data.texts:
        raise DatasetError(" ".join([f"{path}: no column is left as a feature.", *notices]))
    if test_path is None:
        return data, schema
    test = read_table(test_path, [*keep_text, *schema.categories, *schema.texts])
    names = None if test.omits_zero_columns else [table.names[j] for j in label_columns]
    return _join(data, dataset(test, find_label_columns(test, names, None))), schema


def read_table(path: Path, keep_text: Iterable[str]) -> RawTable:
    """The columns in `keep_text` keep their spelling, even if they hold only digits."""
    folded = set(map(caseless, keep_text))

    def is_text(name: str) -> bool:
        return caseless(name) in folded or is_named_like_an_identifier(name)

    with _file_errors(path):
        match _format(path):
            case ".arff":
                table = read_arff(path)
            case ".svm" | ".libsvm" | ".svmlight":
                table = read_libsvm(path)
            case ".npz":
                table = read_npz(path)
            case ".xlsx" | ".xlsm":
                table = read_xlsx(path, is_text)
            case ".csv" | ".tsv":
                table = read_csv(path, is_text)
            case other:
                raise DatasetError(f"{path}: {other} files are not read. Save it as .xlsx or .csv.")
    if not len(table.lines):
        raise DatasetError(f"{path}: the file has no rows of data. Export it again.")
    if twice := [name for name, count in Counter(table.names).items() if count > 1]:
        raise DatasetError(f"{path}: more than one column is named {twice[0]!r}. Rename them.")
    return table


def _format(path: Path) -> str:
    suffix = format_suffix(path)
    if suffix not in ("", ".txt", ".dat", ".data", ".tab", ".train", ".test"):
        return suffix
    with open_text(path) as file:
        start = file.read(10_000)
    if "@relation" in start.lower():
        return ".arff"
    return ".svm" if any(map(_is_libsvm_row, start.splitlines()[:5])) else ".csv"


def _is_libsvm_row(line: str) -> bool:
    return bool(re.match(r"(\d+(, ?\d+)*\s)?\s*\d+:[-+.\deE]+(\s|$)", line))


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise DatasetError(f"{path}: {error.strerror}. Check the path.") from error
    except (
        OSError,
        EOFError,
        UnicodeError,
        NotImplementedError,
        zlib.error,
        zipfile.BadZipFile,
    ) as error:
        message = f"{path}: the file is damaged or cut off ({error}). Fetch or save it again."
        raise DatasetError(message) from error


def _join(train: Dataset, test: Dataset) -> Dataset:
    """Tags and LIBSVM labels may occur in one file only, so the labels are matched by name."""
    names = list(train.label_names)
    known = {caseless(name): name for name in names}
    test_names = [
        name if name in names else known.get(caseless(name), name) for name in test.label_names
    ]
    names += [name for name in test_names if name not in train.label_names]
    n_train = len(train.Y)
    Y = np.zeros((n_train + len(test.Y), len(names)), np.int32)
    Y[:n_train, : train.Y.shape[1]] = train.Y
    Y[n_train:, [names.index(name) for name in test_names]] = test.Y
    if sparse.issparse(train.X) or sparse.issparse(test.X):
        X = sparse.vstack([sparse.csr_array(part.X) for part in (train, test)], format="csr")
    else:
        X = np.vstack([train.X, test.X])
    texts = {name: column + test.texts[name] for name, column in train.texts.items()}
    return replace(train, X=X, Y=Y, label_names=names, texts=texts, n_train=n_train)
