"""The commands and their options. It imports nothing slow, so that --help is quick."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path

from bimlc.names import COLUMN_ROLES, DEFAULT_METHOD, EMPTY_LABELS


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("bimlc", description="Benchmark multi-label classifiers, and use one.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(name, help=summary, description=description, allow_abbrev=False)

    run = command("run", "run a study, a slice of one, or a comparison on your own file")
    run.add_argument("--methods", nargs="+", metavar="NAME", help="instead of the study's")
    run.add_argument(
        "--reference",
        action="store_true",
        help="take the shipped scores wherever data, splits and settings match",
    )
    run.add_argument("--force", action="store_true", help="fit even what is up to date again")
    run.add_argument("--cores", type=_count, metavar="N", help="default: all")
    run.add_argument(
        "--budget", type=float, metavar="MINUTES", help="fit the methods in order, and stop in time"
    )
    run.add_argument("--profile", help="slurm, or the folder of a Snakemake profile")

    splits = command("splits", "export a study's data and folds, for a method that runs elsewhere")
    splits.add_argument(
        "--format", choices=("mat", "npz", "csv"), default="mat", help="default: mat"
    )
    splits.add_argument(
        "-o", "--output", type=Path, default="splits", metavar="FOLDER", help="default: splits"
    )
    splits.set_defaults(methods=None, reference=False)

    report = command("report", "render every table and figure of a study's results")
    report.add_argument("study", help="a study's folder, or a shipped study's name")
    report.add_argument("--metric", help="rank, and draw the diagram, by this one")
    report.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="default: the study's own, or report-NAME for a shipped study or another metric",
    )

    verify = command("verify", "check a study's results against its predictions and its edition")
    verify.add_argument("folder", type=Path, help="such as results/standard, with jobs/ beside it")
    verify.add_argument(
        "--run-code",
        action="store_true",
        help="also run the methods and metrics that are not bimlc's own, with your rights",
    )
    verify.add_argument(
        "--refits", type=_whole, default=3, metavar="N", help="cells of each method; default: 3"
    )
    verify.add_argument("--seed", type=_whole, metavar="N", help="draws them; default: a new one")

    listing = command("list", "show the studies, data sets, methods and metrics")
    fetch = command("fetch", "write one of the catalogue's data sets of texts as CSV files")
    fetch.add_argument("name", help="such as tib-sid")
    fetch.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: its name")
    describe = command("describe", "show what is read from a data file")
    describe.add_argument("file", type=Path)

    fit = command("fit", "fit a model to a data file, say what to expect of it, and save it")
    fit.add_argument("file", type=Path)
    fit.add_argument(
        "--method", default=DEFAULT_METHOD, help="default: one that suits the number of labels"
    )
    fit.add_argument(
        "--no-thresholds", action="store_true", help="predict as the method does, without tuning"
    )
    fit.add_argument("-o", "--output", type=Path, metavar="MODEL", help="default: NAME.bimlc")

    predict = command("predict", "label the rows of a file with a saved model")
    predict.add_argument("model", type=Path)
    predict.add_argument("file", type=Path, help="a data file, or a folder of images")
    predict.add_argument(
        "--keep", nargs="+", default=[], metavar="COLUMN", help="copy these columns as well"
    )
    predict.add_argument(
        "--probabilities", action="store_true", help="add a column of them for each label"
    )
    predict.add_argument("-o", "--output", type=Path, help="default: NAME-predictions.csv")

    evaluate = command("evaluate", "score a saved model on the labelled rows of a file")
    evaluate.add_argument("model", type=Path)
    evaluate.add_argument("file", type=Path)
    evaluate.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help="default: NAME-evaluation"
    )
    _add_label_options(evaluate)
    for decider in (predict, evaluate):
        _add_decision_options(decider)

    for chooser in (run, splits):
        _add_study_options(chooser)
    for reader in (run, splits, describe, fit):
        _add_reading_options(reader)
    for reader in (run, splits, describe, fit, predict, evaluate):
        _add_text_options(reader)
        _add_encoder_option(reader)
    for trainer in (run, splits, fit):
        _add_training_options(trainer)
    for configurable in (run, splits, listing, fit, predict, evaluate):
        configurable.add_argument(
            "--config", type=Path, metavar="FILE", help="your own methods, data sets or studies"
        )
    return parser


def _add_study_options(parser: ArgumentParser) -> None:
    parser.add_argument("study", nargs="?", help="default: the replication on yeast")
    parser.add_argument("--datasets", nargs="+", metavar="NAME", help="instead of the study's")
    parser.add_argument("--data", dest="file", type=Path, help="your own file, as the data set")
    parser.add_argument("--test", type=Path, metavar="FILE", help="test on this file, not on folds")
    parser.add_argument("--stratify", action="store_true", help="spread each label over the folds")
    parser.add_argument("--folds", type=_count, metavar="N", help="default: 5")


def _add_label_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        nargs="+",
        metavar="LABEL",
        help="0/1 columns, one column of tags, a count of trailing columns, or a file of labels "
        "(MULAN's XML, or a sparse .npz)",
    )
    parser.add_argument(
        "--tag-separator",
        metavar="TEXT",
        help='what lies between tags, such as " "; default: , ; |',
    )
    parser.add_argument(
        "--unknown", metavar="VALUE", help="marks a label as unknown, as NA and ? do; such as -1"
    )
    parser.add_argument(
        "--empty-labels",
        choices=EMPTY_LABELS,
        help="what an empty label cell means; default: judged from the file",
    )


def _add_reading_options(parser: ArgumentParser) -> None:
    _add_label_options(parser)
    parser.add_argument(
        "--min-label-rows", type=_count, metavar="N", help="drop the labels that fewer rows have"
    )
    parser.add_argument(
        "--vocabulary", metavar="FILE", help="a table of the labels' identifiers and their names"
    )
    parser.add_argument("--group", metavar="COLUMN", help="never split rows that share its value")
    parser.add_argument("--time", metavar="COLUMN", help="always hold out later rows, by this one")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_column_role,
        metavar="NAME=ROLE",
        help=f"read a column as one of: {', '.join(COLUMN_ROLES)}",
    )


def _add_text_options(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="of the file, such as cp1250; default: detected")
    parser.add_argument(
        "--header",
        action=BooleanOptionalAction,
        help="whether a table has one; without, the columns are 'column 1', 'column 2' and so on",
    )


def _add_encoder_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        action="append",
        default=[],
        type=_column_model,
        metavar="COLUMN=MODEL",
        help="a pretrained model for a column of text or images: auto, a name on the Hugging Face "
        "hub, or a folder",
    )


def _add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument("--metric", help="what counts most, from `bimlc list`; default: micro_f1")
    parser.add_argument(
        "--scale", action="store_true", help="standardise the features, for a method that does not"
    )
    parser.add_argument(
        "--impute", action="store_true", help="fill each gap with the median, as is the default"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="default: 0")


def _add_decision_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--precision",
        type=float,
        metavar="SHARE",
        help="the share of predicted labels that is to be right, such as 0.9",
    )
    parser.add_argument("--top-k", type=_count, metavar="K", help="each row's K likeliest labels")
    parser.add_argument("--at-least-one", action="store_true", help="leave no row without a label")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def _column_role(text: str) -> tuple[str, str]:
    name, equals, role = text.rpartition("=")
    if not equals or role not in COLUMN_ROLES:
        raise ArgumentTypeError(f"write NAME=ROLE, with one of: {', '.join(COLUMN_ROLES)}")
    return name, role


def _column_model(text: str) -> tuple[str, str]:
    name, _, model = text.partition("=")
    if not model:
        raise ArgumentTypeError("write COLUMN=MODEL, such as text=auto")
    return name, model
