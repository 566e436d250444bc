"""`bimlc list`: the names that the other commands take."""

from argparse import Namespace
from math import prod

from bimlc.commands.options import user_settings
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.reporting.document import Row, Table
from bimlc.reporting.formats import to_text
from bimlc.studies.config import load_config


def main(arguments: Namespace) -> None:
    config = load_config(user_settings(arguments))
    studies: list[Row] = [
        [name, study.title or ""]
        for name, study in config.studies.items()
        if study.datasets and name not in catalogue()
    ]
    studies.append(["a data set's name", "The replication on that data set"])
    datasets: list[Row] = [
        [name, entry.credit, *map(str, entry.shape)] for name, entry in catalogue().items()
    ]
    datasets += [[name, own.path, "", "", ""] for name, own in config.datasets.items()]
    methods: list[Row] = [
        [name, method.label or "", method.estimator, str(prod(map(len, method.grid.values())))]
        for name, method in config.methods.items()
    ]
    sizes = ["Rows", "Features", "Labels"]
    tables = [
        Table("", "Studies", ["Name", "Title"], studies, text_columns=2),
        Table("", "Data sets", ["Name", "Source", *sizes], datasets, text_columns=2),
        Table("", "Methods", ["Name", "Label", "Estimator", "Grid"], methods, text_columns=3),
    ]
    print(*map(to_text, tables), sep="\n", end="")
