"""Peak memory while a large file is read, against the arrays that it yields."""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import forget_peak, in_new_process, memory_bytes, show, timed
from scipy import sparse
from synthetic import dense_problem, sparse_problem

from bimlc import read_dataset

FILE_BYTES, BLOCK_ROWS, N_LABELS = 500e6, 2000, 20


def names(n_features):
    return [f"x{j}" for j in range(n_features)], [f"y{j}" for j in range(N_LABELS)]


def arff_header(n_features):
    features, labels = names(n_features)
    lines = [f"@attribute {name} numeric" for name in features]
    lines += [f"@attribute {name} {{0,1}}" for name in labels]
    return "\n".join(["@relation large", *lines, "@data", ""])


def contents():
    """Each kind of file's name, header, and a block of rows to repeat."""
    X, Y = dense_problem(BLOCK_ROWS, 200, N_LABELS)
    rows = zip(X.round(8).tolist(), Y.toarray().tolist(), strict=True)
    table = "".join(",".join(map(str, x + y)) + "\n" for x, y in rows)
    yield "CSV", "large.csv", ",".join(chain(*names(200))) + "\n", table
    yield "Dense ARFF", "large.arff", arff_header(200), table

    X, Y = sparse_problem(BLOCK_ROWS, 5000, N_LABELS, 200, 2)
    arff, libsvm = [], []
    for x, y in zip(X, Y, strict=True):
        entries = list(zip(x.indices, x.data.round(8), strict=True))
        cells = [*entries, *((5000 + j, 1) for j in y.indices)]
        arff.append("{" + ",".join(f"{j} {value}" for j, value in cells) + "}\n")
        features = " ".join(f"{j + 1}:{value}" for j, value in entries)
        libsvm.append(f"{','.join(map(str, y.indices))} {features}\n")
    yield "Sparse ARFF", "large.arff", arff_header(5000), "".join(arff)
    yield "LIBSVM", "large.svm", "", "".join(libsvm)


def read(path):
    idle = memory_bytes("VmRSS")
    forget_peak()
    seconds, data = timed(read_dataset, path, N_LABELS)
    peak, X = memory_bytes("VmHWM") - idle, data.X
    arrays = [X.data, X.indices, X.indptr] if sparse.issparse(X) else [X]
    size = sum(array.nbytes for array in (*arrays, data.Y))
    return [f"{seconds:.0f}", f"{size / 1e6:.0f}", f"{peak / 1e6:.0f}", f"{peak / size:.1f}"]


def row(kind, name, header, block):
    with TemporaryDirectory() as folder:
        with (path := Path(folder, name)).open("w") as file:
            file.write(header)
            while file.tell() < FILE_BYTES:
                file.write(block)
        return [kind, *in_new_process(read, path)]


if __name__ == "__main__":
    show(
        "reading",
        "Reading a file of 500 MB",
        "Synthetic rows of 200 numbers and 20 labels. The peak does not count the idle process.",
        ["Format", "Seconds", "Arrays, MB", "Peak memory, MB", "Ratio"],
        [row(*content) for content in contents()],
    )
