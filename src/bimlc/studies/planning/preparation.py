"""Read each data set and split it, once for all the cells that use it. Redo what is damaged."""

from pathlib import Path

import numpy as np

from bimlc.archives import is_whole, load_arrays, load_header, save_archive
from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.dataset import Dataset, content_digest, load_dataset, save_dataset, take_rows
from bimlc.datasets.read import read_with_schema
from bimlc.evaluation.folds import Folds, Role, make_folds
from bimlc.studies.config.sections import OwnData
from bimlc.studies.planning.cells import Input, Task
from bimlc.studies.results.about import DataRecord
from bimlc.studies.workspace import DOWNLOADS, Workspace


def read_own(own: OwnData, allow_missing: bool) -> tuple[Dataset, Schema]:
    later = [own.test_path] if own.test_path else []
    data, schema = read_with_schema(own.path, own.options, later, allow_missing)
    if data.texts:
        from bimlc.evaluation.tf_idf import TfIdf  # slow to import

        training = take_rows(data, np.arange(data.n_train or len(data.Y)))
        data.notices.extend(TfIdf().fit(training).notices(data.texts))  # for the notice alone
    return data, schema


def prepare_own(own: OwnData, allow_missing: bool, path: Path) -> None:
    save_dataset(path, read_own(own, allow_missing)[0])


def prepared_data(source: Input, workspace: Workspace) -> Dataset:
    """A user's file was prepared with the plan. The catalogue's is fetched here if need be."""
    path = workspace.root / source.path
    if source.origin is None and not is_whole(path):
        from bimlc.datasets.catalogue.public import load_public  # slow to import

        data = load_public(catalogue()[source.name], workspace.root / DOWNLOADS, workspace.mirror)
        save_dataset(path, data)
    return load_dataset(path)


def prepare_task(task: Task, workspace: Workspace) -> tuple[Dataset, Folds]:
    data, path = prepared_data(task.data, workspace), workspace.root / task.folds_path
    if not is_whole(path):
        folds = make_folds(data, task.rule)
        header = {
            "data_digest": load_header(workspace.root / task.data.path)["digest"],
            "record": _describe(task.data, data, folds).model_dump(),
        }
        save_archive(path, header, vars(folds))
    return data, Folds(**load_arrays(path))


def _describe(source: Input, data: Dataset, folds: Folds) -> DataRecord:
    Y = data.Y[:, folds.labels]
    tests = [folds.rows_for(fold, Role.TEST) for fold in range(len(folds.roles))]
    return DataRecord(
        rows=len(folds.rows),
        features=data.X.shape[1],
        text_columns=len(data.texts),
        labels=len(folds.labels),
        cardinality=Y[folds.rows].sum(axis=1).mean(),
        test_share=(folds.roles[folds.roles != Role.UNUSED] == Role.TEST).mean(),
        content=content_digest(data),
        splits=folds.digest(),
        positive_shares=[Y[test].mean() for test in tests],
        credit=Path(source.origin.path).name if source.origin else catalogue()[source.name].credit,
        notices=data.notices,
        label_names=[data.label_names[label] for label in folds.labels],
    )
