"""`bimlc list`: the names that the other commands take."""

from math import prod

from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.reporting.document import Row, Table
from bimlc.reporting.formats import to_text
from bimlc.studies.config.loading import Settings, load_config
from bimlc.studies.config.sections import metric_table


def list_names(settings: Settings) -> None:
    config = load_config(settings)
    studies: list[Row] = [
        [name, study.title or ""]
        for name, study in config.studies.items()
        if study.datasets and name not in catalogue()
    ]
    studies.append(["a data set's name", f"The {config.templates.for_catalogue} on that data set"])
    datasets: list[Row] = [
        [name, entry.domain, entry.credit, *map(str, entry.shape)]
        for name, entry in catalogue().items()
        if name not in config.datasets
    ]
    datasets += [[name, "", own.path, "", "", ""] for name, own in config.datasets.items()]
    methods: list[Row] = [
        [
            name,
            method.label or "",
            method.predictions or method.estimator,
            str(prod(map(len, method.grid.values()))),
        ]
        for name, method in config.methods.items()
    ]
    metrics: list[Row] = [
        [name, metric.label, metric.needs, metric.better]
        for name, metric in metric_table(config.metrics).items()
    ]
    sizes = ["Rows", "Features", "Labels"]
    tables = [
        Table("", "Studies", ["Name", "Title"], studies, text_columns=2),
        Table("", "Data sets", ["Name", "Domain", "Source", *sizes], datasets, text_columns=3),
        Table("", "Methods", ["Name", "Label", "Estimator", "Grid"], methods, text_columns=3),
        Table("", "Metrics", ["Name", "Label", "Needs", "Better"], metrics, text_columns=4),
    ]
    print(*map(to_text, tables), sep="\n", end="")
