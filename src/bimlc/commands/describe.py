"""`bimlc describe`: what the reader makes of a file."""

import numpy as np
from scipy import sparse

from bimlc.datasets.formats.raw_table import some
from bimlc.plain_text import one_line
from bimlc.studies.config.sections import OwnData
from bimlc.studies.planning.preparation import read_own

_RARE_BELOW = 5  # so that one of five folds must lack the label


def describe(file: OwnData) -> None:
    data, schema = read_own(file, allow_missing=True)
    counts, per_row = data.Y.sum(axis=0), data.Y.sum(axis=1)
    rare = [name for name, n in zip(data.label_names, counts, strict=True) if n < _RARE_BELOW]
    n_missing = int(np.isnan(data.X.data if sparse.issparse(data.X) else data.X).sum())
    facts = {
        "Rows": f"{len(data.Y):,}",
        "  for training": f"{data.n_train:,}, by the file's own split" if data.n_train else "",
        "  in groups": "" if data.groups is None else f"{len(set(data.groups)):,}",
        "  at distinct times": "" if data.times is None else f"{len(set(data.times)):,}",
        "Features": f"{data.X.shape[1]:,}{' (sparse)' if sparse.issparse(data.X) else ''}",
        "  numbers": some(name for name in schema.features if name not in schema.categories),
        "  one-hot coded": some(schema.categories),
        "Text, for TF-IDF": some(schema.texts),
        "Missing values": f"{n_missing:,}; --impute fills them in" if n_missing else "",
        "Labels": f"{len(counts):,}: {some(data.label_names)}",
        "Cardinality": f"{per_row.mean():.2f} labels a row",
        "Rows without labels": f"{np.sum(per_row == 0):,}",
        f"Rare (under {_RARE_BELOW} rows)": f"{len(rare):,}, all kept: {some(rare)}"
        if rare
        else "0",
    }
    lines = [f"{name:<22}{value}" for name, value in facts.items() if value] + data.notices
    print(*map(one_line, lines), sep="\n")
