"""Turn the options of `bimlc run` into studies, as a user could have written them in a config."""

from argparse import Namespace

from bimlc.commands.options import names, own_data, protocol_changes, user_settings
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.errors import ConfigError
from bimlc.files import digest
from bimlc.studies.config import Settings, dataset_names, load_config, merge, require_known
from bimlc.studies.layout import slug
from bimlc.studies.schema import Config, Study
from bimlc.studies.slices import slice_study

_ANY_TITLE = "Multi-label methods compared"


def requested_settings(arguments: Namespace) -> Settings:
    """The user's settings, whose `default_studies` are now exactly what is to run."""
    settings, shipped = user_settings(arguments), load_config({})
    datasets, methods = names(arguments.datasets), names(arguments.methods)
    if arguments.file:
        name = arguments.file.name + " (yours)" * (arguments.file.name in catalogue())
        settings = merge(settings, {"datasets": {name: own_data(arguments).model_dump()}})
        datasets = [*(datasets or []), name]
    elif arguments.labels or arguments.test or arguments.column:
        raise ConfigError("--labels, --test and --column describe a file. Name it with --data.")
    config = load_config(settings)
    require_known(datasets or [], dataset_names(config), "data set")
    require_known(methods or [], config.methods, "method")

    placed = {method for study in config.studies.values() for method in study.all_methods}
    joining = [name for name in config.methods if name not in {*shipped.methods, *placed}]
    studies = {}
    for base, chosen in _bases(arguments, settings, config, shipped, datasets):
        whole = config.studies[base]
        study = slice_study(whole, chosen, methods or whole.all_methods + joining)
        if not study.datasets or not study.all_methods:
            raise ConfigError(f"The study {base!r} lacks data or methods. Name some.")
        changes = _changes(arguments, config, study)
        parts = [base] if arguments.study or chosen is None else []
        parts += [*(chosen or []), *(methods or [])]
        if study.paper:  # another protocol must not pass for the replication
            parts += [f"{key}-{value}".lower() for key, value in changes["protocol"].items()]
        if (name := _study_name(parts, config, base)) not in config.studies:
            changes["title"] = f"{study.title or _ANY_TITLE}: {', '.join(study.datasets)}"
        studies[name] = merge(study.model_dump(), changes)
    return settings | {"default_studies": list(studies), "studies": studies}


def _bases(
    arguments: Namespace,
    settings: Settings,
    config: Config,
    shipped: Config,
    datasets: list[str] | None,
) -> list[tuple[str, list[str] | None]]:
    """The studies to start from, each with the data sets that replace its own."""
    if arguments.study:
        require_known([arguments.study], config.studies, "study")
        return [(arguments.study, datasets)]
    new_studies = [name for name in config.studies if name not in shipped.studies]
    if not arguments.file and (named := settings.get("default_studies") or new_studies):
        return [(name, datasets) for name in named]
    datasets = datasets or list(config.datasets) or ["yeast"]
    # The replication's protocol would sample a user's rows and drop rare labels.
    return [("replication" if set(datasets) <= set(catalogue()) else "own-data", datasets)]


def _changes(arguments: Namespace, config: Config, study: Study) -> Settings:
    protocol = protocol_changes(arguments)
    if arguments.test and (arguments.stratify or arguments.folds):
        raise ConfigError("With --test there are no folds. Drop --stratify and --folds.")
    if all(name in config.datasets and config.datasets[name].test_path for name in study.datasets):
        protocol["splits"] = "predefined"
    if arguments.stratify:
        protocol["splits"] = "stratified"
    if arguments.folds:
        protocol["n_splits"] = arguments.folds
    changes: Settings = {"protocol": protocol}
    if arguments.metric:
        changes["rank_by"] = arguments.metric
    if arguments.reference:
        changes["from_reference"] = study.all_methods
    return changes


def _study_name(parts: list[str], config: Config, base: str) -> str:
    """A folder's name that says what ran, and takes no other study's."""
    wanted = "-".join(parts)
    name = slug(wanted)
    if name == base or (name in catalogue() and base == "replication"):
        return name
    is_clear = name not in config.studies and "-" in name and len(wanted) <= 60 and wanted.isascii()
    return name if is_clear else f"{name[:50]}-{digest(wanted)[:6]}"
