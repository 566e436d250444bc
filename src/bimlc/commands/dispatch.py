"""Turn the parser's arguments into typed values, and import and call the one command."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bimlc.datasets.formats.locations import names_a_label_file, plain_name
from bimlc.datasets.options import ReadOptions
from bimlc.errors import ConfigError
from bimlc.studies.config.loading import Settings, load_config, read_settings
from bimlc.studies.config.request import Request, settle
from bimlc.studies.config.sections import OwnData

if TYPE_CHECKING:
    from bimlc.fitted.decisions import Decision

# The reading options that are one flag with one value.
_VALUE_OPTIONS = ("encoding", "tag_separator", "min_label_rows", "group", "time")


def dispatch(arguments: Namespace) -> None:
    match arguments.command:
        case "run":
            from bimlc.commands.run import run
            from bimlc.studies.execution.launch import Resources

            resources = Resources(arguments.cores, arguments.profile, arguments.budget)
            run(run_request(arguments), resources, arguments.force, _fit_options(arguments))
        case "splits":
            from bimlc.commands.splits import splits

            splits(settle(run_request(arguments)), arguments.format, arguments.output)
        case "report":
            from bimlc.commands.report import report

            report(arguments.study, arguments.metric, arguments.output)
        case "list":
            from bimlc.commands.list import list_names

            list_names(_settings(arguments))
        case "describe":
            from bimlc.commands.describe import describe

            describe(_own_data(arguments))
        case "fit":
            from bimlc.commands.fit import fit

            file, output = _own_data(arguments), _output(arguments, ".bimlc")
            config = settle(_fit_request(arguments, file))
            fit(file, arguments.method, config, not arguments.no_thresholds, output)
        case "predict":
            from bimlc.commands.predict import predict
            from bimlc.fitted.labelling import CsvLayout

            kept, output = _names(arguments.keep) or [], _output(arguments, "-predictions.csv")
            options = ReadOptions(encoding=arguments.encoding, header=arguments.header)
            config, layout = (
                load_config(_settings(arguments)),
                CsvLayout(output, kept, arguments.probabilities),
            )
            predict(arguments.model, arguments.file, options, _decision(arguments), config, layout)
        case "evaluate":
            from bimlc.commands.evaluate import evaluate

            options = ReadOptions(
                _labels(arguments),
                {},
                arguments.encoding,
                arguments.header,
                arguments.tag_separator,
            )
            config, output = load_config(_settings(arguments)), _report_folder(arguments)
            evaluate(arguments.model, arguments.file, options, _decision(arguments), config, output)


def run_request(arguments: Namespace) -> Request:
    if not arguments.file and (arguments.test or _reading_flags(arguments)):
        flag = "--test" if arguments.test else _reading_flags(arguments)[0].partition("=")[0]
        raise ConfigError(f"{flag} describes a file. Name it with --data.")
    if arguments.test and (arguments.stratify or arguments.folds):
        raise ConfigError("With --test there are no folds. Drop --stratify and --folds.")
    protocol = _protocol_changes(arguments)
    if arguments.stratify:
        protocol["splits"] = "stratified"
    if arguments.folds:
        protocol["n_splits"] = arguments.folds
    return Request(
        arguments.study,
        _names(arguments.datasets),
        _names(arguments.methods),
        _settings(arguments),
        _own_data(arguments) if arguments.file else None,
        protocol,
        arguments.metric,
        arguments.reference,
    )


def _fit_request(arguments: Namespace, file: OwnData) -> Request:
    return Request(
        methods=[arguments.method],
        settings=_settings(arguments),
        file=file,
        protocol=_protocol_changes(arguments),
        rank_by=arguments.metric,
    )


def _fit_options(arguments: Namespace) -> list[str]:
    given = {name: getattr(arguments, name) for name in ("metric", "seed", "config")}
    words = [f"--{name}={value}" for name, value in given.items() if value is not None]
    words += [f"--{flag}" for flag in ("scale", "impute") if getattr(arguments, flag)]
    return words + _reading_flags(arguments)


def _reading_flags(arguments: Namespace) -> list[str]:
    words = [f"--column={name}={role}" for name, role in arguments.column]
    for name in _VALUE_OPTIONS:
        if (value := getattr(arguments, name)) is not None:
            words.append(f"--{name.replace('_', '-')}={value}")
    if arguments.header is not None:
        words.append("--header" if arguments.header else "--no-header")
    if labels := arguments.labels:
        words += [f"--labels={labels[0]}"] if len(labels) == 1 else ["--labels", *labels]
    return words


def _settings(arguments: Namespace) -> Settings:
    return read_settings(arguments.config) if arguments.config else {}


def _names(words: list[str] | None) -> list[str] | None:
    """`a b` or `a,b`."""
    if words and len(words) == 1:
        return [name.strip() for name in words[0].split(",") if name.strip()]
    return words


def _decision(arguments: Namespace) -> "Decision":
    from bimlc.fitted.decisions import Decision

    return Decision(arguments.precision, arguments.top_k, arguments.at_least_one)


def _labels(arguments: Namespace) -> Any:
    words = arguments.labels or []
    if len(words) == 1 and words[0].isdecimal():
        return int(words[0])
    if len(words) == 1 and names_a_label_file(words[0]):
        return words[0]
    return _names(arguments.labels)


def _own_data(arguments: Namespace) -> OwnData:
    test = getattr(arguments, "test", None)
    return OwnData(
        path=str(arguments.file),
        labels=_labels(arguments),
        test_path=test and str(test),
        columns=dict(arguments.column),
        encoding=arguments.encoding,
        header=arguments.header,
        tag_separator=arguments.tag_separator,
        min_label_rows=arguments.min_label_rows or 0,
        group=arguments.group,
        time=arguments.time,
    )


def _protocol_changes(arguments: Namespace) -> Settings:
    changes = {name: True for name in ("scale", "impute") if getattr(arguments, name)}
    return changes | ({} if arguments.seed is None else {"seed": arguments.seed})


def _report_folder(arguments: Namespace) -> Path:
    folder = arguments.output or Path(f"{Path(plain_name(arguments.file)).stem}-evaluation")
    is_free = folder.is_dir() and not any(
        (folder / name).exists() for name in ("tables", "figures")
    )
    if folder.exists() and not is_free and not (folder / "tables/by-label.csv").exists():
        raise ConfigError(f"{folder} is a file, or holds other tables. Name another with --output.")
    if (folder / "study.json").exists():
        raise ConfigError(f"{folder} holds a study's results. Name another folder with --output.")
    return folder


def _output(arguments: Namespace, ending: str) -> Path:
    """The given path or, by default, the data file's stem with `ending`."""
    stem = Path(plain_name(arguments.file)).stem
    output = arguments.output or Path(stem + ending)
    inputs = (getattr(arguments, name, None) for name in ("file", "model", "config"))
    if output.is_dir() or any(path and path.resolve() == output.resolve() for path in inputs):
        raise ConfigError(f"{output} is a folder or an input. Name another file with --output.")
    return output
