"""Read the rows that a model is to be fitted to or judged on, with the leaks stopped."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.dataset import Dataset, count_missing, joined_sets
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.formats.raw_table import some
from bimlc.datasets.leaks.copies import repeats_of
from bimlc.datasets.leaks.screening import screen_columns
from bimlc.datasets.options import ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.errors import DatasetError


def read_for_training(
    source: PathOrFrame, options: ReadOptions, later_sources: Sequence[PathOrFrame] = ()
) -> tuple[Dataset, Schema]:
    """As `read_with_schema`, but without the columns that leak, and with `Dataset.repeats`."""
    screen = partial(screen_columns, chosen=options.chosen)
    data, schema = read_with_schema(source, options, later_sources, screen=screen)
    data.notices.extend(_one_sided_labels(data))
    data = replace(data, repeats=repeats_of(data))
    data.notices.extend(_repeat_notices(data))
    if n_missing := count_missing(data):
        data.notices.append(f"Each empty cell gets its column's median: {n_missing:,} in all.")
    return data, schema


def _one_sided_labels(data: Dataset) -> list[str]:
    """Notices for the labels that no training row is known to lack. If all are so, an error."""
    if data.known is None:
        return []
    if data.known.sum() == data.Y.sum():
        raise DatasetError(
            "Every known label says yes, so nothing can be learnt or scored. If the unknown cells "
            "mean no, write them as 0, or leave them empty and give --empty-labels absent."
        )
    n_known, n_yes = (cells[: data.n_train].sum(axis=0) for cells in (data.known, data.Y))
    kinds = {
        "Nothing is known of {}, so nothing can be learnt about that.": n_known == 0,
        "No training row is known to lack {}, so expect a yes for every row. If the unknown cells "
        "there mean no, write them as 0.": (n_known == n_yes) & (n_yes > 0),
    }
    return [
        notice.format(some(compress(data.label_names, is_so)))
        for notice, is_so in kinds.items()
        if is_so.any()
    ]


def _repeat_notices(data: Dataset) -> list[str]:
    if data.repeats is None:
        return []
    notices, n_train = [], data.n_train or len(data.repeats)
    training, test = np.split(data.repeats, [n_train])
    _, first, codes = np.unique(training, return_index=True, return_inverse=True)
    if len(later := np.flatnonzero(first[codes] < np.arange(n_train))):
        done = "Such rows stay in one fold" if data.times is None else "Only the earliest is scored"
        notices.append(
            f"{len(later):,} of the {n_train:,} {'training ' * bool(len(test))}rows repeat an "
            f"earlier one, exactly or nearly, as row {later[0] + 1} does row "
            f"{first[codes[later[0]]] + 1}. {done}."
        )
    if data.groups is not None and data.times is None:
        notices += _tied_groups(data.groups[:n_train], training)
    if n_seen := np.isin(test, training).sum():
        notices.append(
            f"{n_seen:,} of the {len(test):,} test rows repeat a training row, exactly or nearly. "
            "They are not scored."
        )
    return notices


def _tied_groups(groups: np.ndarray, repeats: np.ndarray) -> list[str]:
    sizes = np.bincount(np.asarray(joined_sets(groups, repeats)))
    if len(sizes) == (n_groups := len(set(groups))):
        return []
    return [
        f"Some repeats lie in different groups, which then stay together too. So the {n_groups:,} "
        f"groups count as {len(sizes):,}, of which the largest has {sizes.max():,} rows."
    ]
