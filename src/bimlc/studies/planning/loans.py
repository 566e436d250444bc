"""Which series can take their scores from the results that ship with bimlc."""

from dataclasses import dataclass, field

from bimlc.places import reference_folders
from bimlc.studies.config.sections import Study
from bimlc.studies.results.about import About, load_about
from bimlc.studies.store.cells import Series


@dataclass(frozen=True)
class Loans:
    lenders: dict[tuple[str, str, str], str] = field(default_factory=dict)
    refusals: dict[str, str] = field(default_factory=dict)  # a shipped method → why it is fitted

    def lender(self, series: Series) -> str | None:
        """The shipped study whose scores stand in for the series."""
        return self.lenders.get((series.dataset, series.method, series.setting))


def find_loans(study: Study, all_series: list[Series], shows_tuned: bool) -> Loans:
    loans = Loans()
    # The study with the fewest series first: one that extends it has copies of them.
    shipped = {f.name: load_about(f) for f in reference_folders()} if study.from_reference else {}
    candidates = sorted(shipped.items(), key=lambda entry: (len(entry[1].series), entry[0]))
    for series in all_series:
        if series.method not in study.from_reference:
            continue
        obstacles = {
            name: _obstacle(about, study, series, shows_tuned)
            for name, about in candidates
            if about.find(series.dataset, series.method, series.setting)
        }
        if lender := next((name for name, obstacle in obstacles.items() if not obstacle), None):
            loans.lenders[series.dataset, series.method, series.setting] = lender
        elif obstacles:
            loans.refusals[series.method] = max(obstacles.values())
        elif any(series.method in about.methods for about in shipped.values()):
            place = f"{series.dataset} at {series.setting}" if series.setting else series.dataset
            loans.refusals.setdefault(
                series.method, f"the reference has no result of it on {place}"
            )
    for blend in (series for series in all_series if not loans.lender(series)):
        for member in filter(loans.lender, blend.members):
            del loans.lenders[member.dataset, member.method, member.setting]
            loans.refusals[member.method] = f"{blend.method} needs its predictions"
    return loans


def _obstacle(about: About, study: Study, series: Series, shows_tuned: bool) -> str:
    """Why that study cannot lend the series, or "". A nearer miss sorts later."""
    record = about.find(series.dataset, series.method, series.setting)
    if record is None or record.key != series.key:
        return "its data, protocol or parameters differ from the reference's"
    is_cut_short = about.hole(series.dataset, series.method, series.setting) is not None
    if record.n_folds < series.n_folds or (
        is_cut_short and record.max_seconds != series.max_seconds
    ):
        return "the reference has fewer folds of it"
    if shows_tuned and series.tune_thresholds and not about.tuned:
        return "the reference has no tuned thresholds for it"
    if lacking := [metric for metric in study.metrics if metric not in about.study.metrics]:
        return f"the reference keeps no predictions, and has no {', '.join(lacking)} for it"
    return ""
