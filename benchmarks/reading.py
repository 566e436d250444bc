"""Peak memory while a large file is read, against the arrays that it yields."""

import gzip
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd
from harness import forget_peak, in_new_process, memory_bytes, show, timed
from scipy import sparse
from scipy.io import savemat
from synthetic import dense_problem, sparse_problem

from bimlc import read_dataset

BLOCK_ROWS, N_BLOCKS, N_LABELS = 2000, 25, 20
N_SHEET_BLOCKS = 5  # workbooks are slow to write and to read


def arff_header(n_features):
    lines = [f"@attribute x{j} numeric" for j in range(n_features)]
    lines += [f"@attribute y{j} {{0,1}}" for j in range(N_LABELS)]
    return "\n".join(["@relation large", *lines, "@data", ""])


def text_file(path, header, block):
    path.write_text(header + block * N_BLOCKS)
    return path


def dense_files(folder):
    from data_files import matlab_73  # the tests' writer, which `harness` puts on the path

    X, Y = dense_problem(BLOCK_ROWS, 200, N_LABELS)
    X, Y = X.round(8), Y.toarray()
    frame = pd.DataFrame(X).add_prefix("x").join(pd.DataFrame(Y).add_prefix("y"))
    header, _, table = frame.to_csv(index=False).partition("\n")
    yield "CSV", (plain := text_file(folder / "a.csv", f"{header}\n", table))
    (folder / "a.csv.gz").write_bytes(gzip.compress(plain.read_bytes(), compresslevel=1))
    yield "CSV, gzipped", folder / "a.csv.gz"
    yield "Dense ARFF", text_file(folder / "a.arff", arff_header(200), table)

    records = frame.to_json(orient="records", lines=True)
    yield "JSON Lines", text_file(folder / "a.jsonl", "", records)
    (folder / "a.json").write_text(f"[{','.join(records.splitlines() * N_BLOCKS)}]")
    yield "JSON", folder / "a.json"
    pd.concat([frame] * N_BLOCKS).to_parquet(folder / "a.parquet", use_dictionary=False)
    yield "Parquet", folder / "a.parquet"

    matrices = {"data": np.tile(X, (N_BLOCKS, 1)), "target": np.tile(Y, (N_BLOCKS, 1)).T * 1.0}
    savemat(folder / "a.mat", matrices)
    yield "MATLAB", folder / "a.mat"
    (folder / "a.mat").write_bytes(matlab_73(matrices))
    yield "MATLAB 7.3", folder / "a.mat"

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [list(frame), *frame.to_numpy().tolist() * N_SHEET_BLOCKS]:
        sheet.append(row)
    book.save(folder / "a.xlsx")
    yield f"xlsx, {BLOCK_ROWS * N_SHEET_BLOCKS:,} rows", folder / "a.xlsx"


def sparse_files(folder):
    X, Y = sparse_problem(BLOCK_ROWS, 5000, N_LABELS, 200, 2)
    arff, libsvm, fasttext, libmultilabel = [], [], [], []
    for x, y in zip(X, Y, strict=True):
        entries = list(zip(x.indices, x.data.round(8), strict=True))
        cells = [*entries, *((5000 + j, 1) for j in y.indices)]
        arff.append("{" + ",".join(f"{j} {value}" for j, value in cells) + "}\n")
        features = " ".join(f"{j + 1}:{value}" for j, value in entries)
        libsvm.append(f"{','.join(map(str, y.indices))} {features}\n")
        words = " ".join(f"word{j}" for j in x.indices)
        fasttext.append("".join(f"__label__y{j} " for j in y.indices) + words)
        libmultilabel.append(" ".join(f"y{j}" for j in y.indices) + f"\t{words}")
    yield "Sparse ARFF", text_file(folder / "a.arff", arff_header(5000), "".join(arff))
    yield "LIBSVM", text_file(folder / "a.svm", "", "".join(libsvm))
    for letter, matrix in (("X", X), ("Y", Y)):
        sparse.save_npz(folder / f"{letter}.npz", sparse.vstack([matrix] * N_BLOCKS), False)
    yield "Sparse .npz", folder / "X.npz"
    for kind, lines in (("fastText", fasttext), ("LibMultiLabel", libmultilabel)):
        # Equal texts would be held only once.
        distinct = (f"{line} {block}\n" for block in range(N_BLOCKS) for line in lines)
        (folder / "a.txt").write_text("".join(distinct))
        yield kind, folder / "a.txt"


def read(path):
    for library in ("h5py", "pyarrow.parquet"):
        import_module(library)
    idle = memory_bytes("VmRSS")
    forget_peak()
    labels = None if path.suffix in (".txt", ".npz") else N_LABELS
    seconds, data = timed(read_dataset, path, labels)
    peak, X = memory_bytes("VmHWM") - idle, data.X
    arrays = [X.data, X.indices, X.indptr] if sparse.issparse(X) else [X]
    size = sum(array.nbytes for array in (*arrays, data.Y))
    size += sum(sys.getsizeof(text) for column in data.texts.values() for text in column)
    megabytes = [f"{count / 1e6:.0f}" for count in (path.stat().st_size, size, peak)]
    return [f"{seconds:.1f}", *megabytes, f"{peak / size:.1f}"]


def rows():
    with TemporaryDirectory() as folder:
        for files in (dense_files, sparse_files):
            for kind, path in files(Path(folder)):
                yield [kind, *in_new_process(read, path)]


if __name__ == "__main__":
    show(
        "reading",
        f"Reading {BLOCK_ROWS * N_BLOCKS:,} rows",
        "Synthetic rows of 200 numbers or words, and 20 labels. Texts count as arrays. "
        "The peak does not count the idle process and its libraries.",
        ["Format", "Seconds", "File, MB", "Arrays, MB", "Peak memory, MB", "Ratio"],
        list(rows()),
    )
