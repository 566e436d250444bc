"""Run studies, copy their results to results/reference, and render what the docs show of them."""

from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pandas as pd
from pages import update_reference

from bimlc.errors import UserError, plain_errors
from bimlc.places import REFERENCE
from bimlc.settings import Settings, require_known
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.request import Request
from bimlc.studies.launch import Resources
from bimlc.studies.planning.loans import Loans
from bimlc.studies.planning.plan import Plan
from bimlc.studies.results.about import About, fitted_at, load_about
from bimlc.studies.results.results import Results, load_results, save_results
from bimlc.studies.running import plans_for, run_plans
from bimlc.studies.store.store import Store


def publish(study: str, only_changed: bool, first: int | None) -> None:
    if first is not None:
        _require_no_loss(study, first)
    (plan,) = plans_for(Request(study, settings=_part_of(study, first), reference=only_changed))
    if lacking := set(load_config({}).studies[study].all_methods) - plan.methods.keys():
        raise UserError(
            f"{study} would lack {', '.join(sorted(lacking))}, and so is not published."
        )
    run_plans([plan := _preferring_own_cells(plan)], Resources())
    results = load_results(plan.folder)
    _require_whole_and_committed(results.about)
    lenders = [load_about(REFERENCE / name) for name in sorted(set(plan.loans.lenders.values()))]
    save_results(REFERENCE / study, replace(results, about=_as_reference(results.about, lenders)))


def add(study: str, method: str) -> None:
    """Fit one of the study's methods, and leave every other published score as it is."""
    (whole,) = plans_for(Request(study))
    require_known([method], whole.methods, f"method in {study} named")
    (plan,) = plans_for(Request(study, methods=[method]))
    published = load_results(REFERENCE / study)
    if (
        published.study.protocol != whole.study.protocol
        or published.datasets != plan.study.datasets
    ):
        raise UserError(f"The protocol or the data sets of {study} have changed. Publish it whole.")
    run_plans([plan], Resources())
    new = load_results(plan.folder)
    _require_whole_and_committed(new.about)
    save_results(REFERENCE / study, _joined(published, new, whole))


def _joined(published: Results, new: Results, whole: Plan) -> Results:
    """In the order of a whole run. The new method replaces an earlier entry of its name."""
    old, added = published.about, _as_reference(new.about, [published.about])
    (method,) = added.methods
    if lacking := whole.methods.keys() ^ {*old.methods, method}:
        raise UserError(f"config.yaml and the reference also differ in {', '.join(lacking)}.")
    order = {(s.dataset, s.method, s.setting): place for place, s in enumerate(whole.series)}
    series = [one for one in old.series if one.method != method] + added.series
    changes = {
        "study": whole.study,
        "methods": {name: (old.methods | added.methods)[name] for name in whole.methods},
        "picks": old.picks | added.picks,
        "series": sorted(series, key=lambda one: order[one.dataset, one.method, one.setting]),
        "holes": [hole for hole in old.holes if hole.method != method] + added.holes,
        "provenance": added.provenance,
    }

    def joined(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
        rows = pd.concat([earlier[earlier["method"] != method], later])
        places = zip(rows["dataset"], rows["method"], rows["setting"].map(fitted_at), strict=True)
        return rows.iloc[np.argsort([order[place] for place in places], kind="stable")]

    frames = joined(published.scores, new.scores), joined(published.fits, new.fits)
    return Results(old.model_copy(update=changes), *frames)


def _require_no_loss(name: str, first: int) -> None:
    folder = REFERENCE / name
    if first < (least := len(load_about(folder).datasets) if folder.exists() else 1):
        raise UserError(
            f"--first must be at least {least}, or published data sets would be lost. To start "
            f"{name} anew, delete its folder in results/reference."
        )


def _part_of(name: str, first: int | None) -> Settings:
    whole = load_config({}).studies[name]
    if (datasets := whole.datasets[:first]) == whole.datasets:
        return {}
    title = f"{whole.title}, on {len(datasets)} of its {len(whole.datasets)} data sets"
    return {"studies": {name: {"datasets": datasets, "title": title}}}


def _preferring_own_cells(plan: Plan) -> Plan:
    store, lenders = Store(plan.workspace), dict(plan.loans.lenders)
    for series in plan.series:
        if not store.missing(series):
            lenders.pop((series.dataset, series.method, series.setting), None)
    return replace(plan, loans=Loans(lenders))


def _require_whole_and_committed(about: About) -> None:
    if about.failures:
        raise UserError(f"{about.name} has failures. The first: {about.failures[0].reason}")
    commits = about.provenance.get("commit", [])
    if unclear := [commit for commit in commits if not commit.isalnum() or commit == "unknown"]:
        raise UserError(
            f"Some cells of {about.name} ran on uncommitted code ({unclear[0]}). Commit, and run "
            "the study with --force."
        )


def _as_reference(about: About, lenders: list[About]) -> About:
    """Borrowed scores become the study's own, and bring their provenance along."""
    provenance: dict[str, list[str]] = {}
    for origin in (about, *lenders):
        for name, values in origin.provenance.items():
            provenance[name] = sorted({*provenance.get(name, []), *values})
    # Computed features, such as GIST, have another digest on another processor.
    fitted = {s.dataset for s in about.series if s.made_with}
    lent = {n: d for lender in lenders for n, d in lender.datasets.items() if n not in fitted}
    changes = {
        "study": about.study.model_copy(update={"from_reference": []}),
        "datasets": {
            n: d.model_copy(
                update={"label_names": [], "folds_file": None, "content": lent.get(n, d).content}
            )
            for n, d in about.datasets.items()
        },
        "methods": {
            n: m.model_copy(update={"libraries": {}, "digest": ""})
            for n, m in about.methods.items()
        },
        "series": [series.model_copy(update={"made_with": []}) for series in about.series],
    }
    return about.model_copy(update=changes | {"borrowed": [], "provenance": provenance})


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help="with none, only render")
    parser.add_argument(
        "--only-changed",
        action="store_true",
        help="keep the reference's scores where their keys still match and no cells are here",
    )
    parser.add_argument("--first", type=int, metavar="N", help="only the first N data sets")
    parser.add_argument("--add", metavar="METHOD", help="fit only this one, and add its scores")
    arguments = parser.parse_args()
    with plain_errors():
        for name in arguments.studies:
            if arguments.add:
                add(name, arguments.add)
            else:
                publish(name, arguments.only_changed, arguments.first)
        update_reference()
