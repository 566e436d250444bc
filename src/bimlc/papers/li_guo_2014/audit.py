"""Which pairs of Hamming loss and micro-F1 can come from one set of predictions."""

from itertools import product

from bimlc.papers.li_guo_2014.printed import li_guo
from bimlc.reporting.document import Entry, Part, Row, Table
from bimlc.studies.results.frames import KEY
from bimlc.studies.results.results import Results

_TABLE_2 = {"br": "BR", "moc-cca": "MOC-CCA", "ml-loc": "ML-LOC", "csrl": "CSRL"}
_TABLE_2 |= {"bidirectional": "Proposed (S+Z)"}
_TABLE_5 = {"bidirectional-s": "S", "bidirectional-z": "Z"}
_ROUNDING = 1e-6  # of the stored scores


def hamming_range(positive_share: float, micro_f1: float) -> tuple[float, float]:
    """2p(1 − F)/(2 − F) ≤ h ≤ 2p(1 − F)/F."""
    twice = 2 * positive_share * (1 - micro_f1)
    return twice / (2 - micro_f1), min(twice / micro_f1, 1) if micro_f1 else 1


def audit(results: Results) -> Part:
    methods, datasets = _TABLE_2 | _TABLE_5, li_guo().datasets
    rows: list[Row] = []
    for method, label in methods.items():
        rows.append([label, *(_printed_entry(dataset, method) for dataset in datasets)])
    in_table_2, in_table_5 = (
        sum(_is_outside(dataset, method) for dataset, method in product(datasets, names))
        for names in (_TABLE_2, ["bidirectional", *_TABLE_5])
    )
    n_broken, n_checked = _check_measured(results)
    table = Table(
        "audit",
        "The printed Hamming losses, and the range that the printed micro-F1 allows",
        ["Method", *datasets],
        rows,
        "In %, with the cells outside their range in bold. Let p be the share of positive cells "
        "(Table 1's cardinality over its labels), F the micro-F1 and h the Hamming loss. Since "
        "F = 2TP/(2TP + errors), and TP lies between the positives less the errors and the "
        "positives, 2p(1 − F)/(2 − F) ≤ h ≤ 2p(1 − F)/F.",
        [
            "This assumes the usual definitions, which the paper does not spell out, and the same "
            "predictions behind both figures. The bound holds for each fold, and is applied here "
            "to means over folds, so a cell just outside its range says little.",
        ],
        [["Predicting no label", *(f"{100 * _positive_share(name):.1f}" for name in datasets)]],
    )
    finding = (
        "The paper's own figures do not fit together. It prints the share of wrong decisions "
        "(Hamming loss) and an F1 score for the same methods, and by their usual definitions the "
        f"one limits the other. {in_table_2} of the 25 pairs in its Table 2, and {in_table_5} of "
        f"the 15 in Table 5, break that limit; {n_broken or 'none'} of our {n_checked:,} do."
    )
    return Part([finding], tables=[table])


def _positive_share(dataset: str) -> float:
    *_, n_labels, cardinality = li_guo().printed["data"][dataset]
    return cardinality / n_labels


def _printed_range(dataset: str, method: str) -> tuple[float, float]:
    return hamming_range(
        _positive_share(dataset), li_guo().printed_mean(dataset, method, "micro_f1")
    )


def _is_outside(dataset: str, method: str) -> bool:
    low, high = _printed_range(dataset, method)
    return not low <= li_guo().printed_mean(dataset, method, "hamming_loss") <= high


def _printed_entry(dataset: str, method: str) -> Entry:
    low, high = (100 * end for end in _printed_range(dataset, method))
    printed = li_guo().printed_mean(dataset, method, "hamming_loss")
    text = f"{100 * printed:.1f} [{low:.1f}, {high:.1f}]"
    return Entry(text, "best" if _is_outside(dataset, method) else "")


def _check_measured(results: Results) -> tuple[int, int]:
    """How many tested models break the bound, of how many."""
    scores = results.scores[~results.scores["setting"].str.contains("seed=")]  # on other folds
    models = scores.pivot(index=KEY, columns="metric", values="value")
    models = models.reindex(columns=["hamming_loss", "micro_f1"]).dropna()
    n_broken = 0
    for (dataset, *_, fold), hamming_loss, micro_f1 in models.itertuples():
        share = results.about.datasets[dataset].positive_shares[fold]
        low, high = hamming_range(share, micro_f1)
        n_broken += not low - _ROUNDING <= hamming_loss <= high + _ROUNDING
    return n_broken, len(models)
