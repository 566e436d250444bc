"""The leaderboard's figures and files, in a real browser."""

import re

import numpy as np
import pandas as pd
import pytest
from browsing import HOSTILE, LEVELS, cells, open_board, varied_study
from made_up_results import crowd, results
from scipy.stats import rankdata, wilcoxon
from support import compile_latex

from bimlc.evaluation.statistics import holm
from bimlc.plain_text import unguard
from bimlc.studies.results.results import load_results

VIEWS = {
    "": slice(None),
    "domain=image": slice(1, None, 2),
    "rows=some": slice(2, 10),
    "labels=some&rows=many": slice(10, 20),
    "twins=few": slice(5),
}


def scipy_tests(merits, method):
    """By rival: Holm's p, and whether `method` is ahead."""
    gaps = merits.drop(columns=method).rsub(merits[method], axis=0).round(9)
    gaps = {rival: column[column.abs() > 0] for rival, column in gaps.items()}
    p_values = holm([wilcoxon(column).pvalue for column in gaps.values()])
    is_ahead = [rankdata(column.abs()) @ np.sign(column) > 0 for column in gaps.values()]
    return pd.DataFrame({"p": p_values, "is_ahead": is_ahead}, list(gaps))


def expected_ranking(means, sign, digits):
    ranks = (-sign * means).rank(axis=1)
    places, rows = ranks.mean().rank(method="min").astype(int), []
    for m in places.sort_values(kind="stable").index:
        clear = scipy_tests(sign * means, m).query("p < 0.05")["is_ahead"]
        ends = min(1 + (~clear).sum(), places[m]), max(len(places) - clear.sum(), places[m])
        wins = (ranks[m] == ranks.min(axis=1)).sum()
        interval = "–".join(map(str, dict.fromkeys(ends)))
        score = f"{100 * means[m].mean():.{digits}f}"
        rows.append([str(places[m]), m, interval, f"{ranks[m].mean():.2f}", score, str(wins)])
    return rows


def assert_ranking(page, expected):
    assert [row[:6] for row in cells(page)] == expected


@pytest.mark.parametrize(
    ("metric", "sign", "digits"), [("micro_f1", 1, 1), ("hamming_loss", -1, 2)]
)
def test_every_figure_follows_from_the_scores(page, tmp_path, metric, sign, digits):
    study = varied_study()
    folds = study.scores.query("metric == @metric").groupby(["dataset", "method"])["value"]
    for view, kept in VIEWS.items():
        means, spreads = (
            table.unstack().loc[study.datasets[kept], list(LEVELS)]
            for table in (folds.mean(), folds.std())
        )
        open_board(page, study, tmp_path, f"metric={metric}&{view}")
        assert_ranking(page, expected := expected_ranking(means, sign, digits))
        assert {row[6] for row in cells(page)} == {"1.0"}
        assert page.locator("#plot circle").count() == len(LEVELS)

        page.click("#tab-datasets")
        page.wait_for_selector("#tab-datasets[aria-current]")
        texts = (100 * means).map(f"{{:.{digits}f}}".format) + " ± "
        texts += (100 * spreads).map(f"{{:.{digits}f}}".format)
        order = [row[1] for row in expected]
        assert [row[:1] + row[5:] for row in cells(page)] == texts[
            order
        ].reset_index().values.tolist()


def test_the_published_intervals_are_scipys(page):
    study = load_results("standard")
    for metric, sign, digits in [("ranking_average_precision", 1, 1), ("ranking_loss", -1, 2)]:
        page.goto("about:blank")
        page.goto(
            f"{(study.folder / 'leaderboard.html').as_uri()}#metric={metric}&models=as-fitted"
        )
        means = study.table(metric).rename(columns=study.label)
        assert_ranking(page, expected_ranking(means, sign, digits))


def test_its_tests_are_scipys(page, tmp_path):
    open_board(page, results(crowd(2), 1), tmp_path)
    rng = np.random.default_rng(0)
    for n in (2, 5, 13, 14, 40, 51):
        tied = (rng.choice(values, n) for values in ([-2, -1, 1, 2, 3], [1, 2]))
        for gaps in (rng.normal(0.3, 1, n), -rng.random(n), *tied):
            found = page.evaluate("gaps => signedRankTest(gaps)", gaps.tolist())
            assert found["p"] == pytest.approx(wilcoxon(gaps).pvalue, rel=1e-8)
            assert found["side"] == np.sign(rankdata(abs(gaps)) @ np.sign(gaps))
    assert page.evaluate("holm([0.04, 0.01, 0.01, 0.6, 0.035])") == pytest.approx(
        [0.105, 0.05, 0.05, 0.6, 0.105]
    )


def test_it_rounds_as_python_does_in_the_report(page, tmp_path):
    open_board(page, results(crowd(2), 1), tmp_path)
    halves, near_halves = np.arange(-80, 400) / 64, np.arange(5, 3000, 10) / 1000
    values = [*halves.tolist(), *near_halves.tolist(), 12345.0, 12355.0, 1e-9]
    for digits in (1, 2, 4):
        fixed, significant = (
            page.evaluate(f"values => values.map(value => {spell}(value, {digits}))", values)
            for spell in ("fixedText", "significantText")
        )
        assert fixed == [f"{value:.{digits}f}" for value in values]
        assert list(map(float, significant)) == [float(f"{value:.{digits}g}") for value in values]
    assert page.evaluate("pText(0.0625)") == "0.062"


def test_tied_methods_share_a_place(page, tmp_path):
    study = results({"mine": 0.7, "a": 0.6, "b": 0.6, "c": 0.5}, 10, noise=0)
    open_board(page, study, tmp_path)
    assert [row[:3] for row in cells(page)] == [
        ["1", "mine", "1"],
        ["2", "a", "2–3"],
        ["2", "b", "2–3"],
        ["4", "c", "4"],
    ]


def test_two_methods_are_compared_set_by_set(page, tmp_path):
    study = varied_study()
    study.scores.loc[study.scores["dataset"] == "set 1", "value"] = 0.5
    study.scores = study.scores.query("not (method == 'mine' and dataset == 'set 0')")
    open_board(page, study, tmp_path, "metric=hamming_loss&table=pair&first=__proto__&second=mine")
    means = study.table("hamming_loss")
    leads = (means["mine"] - means["__proto__"]).sort_values(ascending=False)
    words = np.sign(leads).map({1: "win", 0: "tie", -1: "loss"}).fillna("not counted")
    rows = cells(page)
    assert [(row[0], row[4]) for row in rows] == list(words.items())
    shown = [float(row[3].replace("−", "-")) for row in rows[:-1]]
    assert shown == pytest.approx(list(100 * leads[:-1]), abs=0.0051)

    said, counts = page.inner_text("#status"), words.value_counts()
    assert f"__proto__ wins on {counts['win']}, ties on 1 and loses on {counts['loss']}." in said
    plain, adjusted = map(float, re.search(r"p = (\S+), or (\S+) with Holm", said).groups())
    assert plain == pytest.approx(wilcoxon(leads[leads.abs() > 0]).pvalue, rel=0.05)
    assert adjusted == pytest.approx(scipy_tests(-means, "__proto__")["p"]["mine"], rel=0.05)
    assert said.endswith("so __proto__ is significantly better.")
    page.select_option("#first", "poor")
    page.select_option("#metric", "micro_f1")
    assert page.inner_text("#status").endswith("so poor is significantly worse.")


def test_a_missing_result_ranks_last_and_an_empty_choice_says_so(page, tmp_path):
    study = varied_study()
    study.scores = study.scores.query("not (method == 'mine' and dataset == 'set 0')")
    open_board(page, study, tmp_path, "rows=few&domain=text")
    assert cells(page)[-1][:6] == ["4", "mine", "1–4", "4.00", "incomplete", "0"]
    assert "too few" in page.inner_text("#status")
    page.select_option("#labels", "many")
    assert page.inner_text("#status").startswith("No data set")
    assert not page.is_visible("#table")


def saved(page, suffix):
    with page.expect_download() as download:
        page.click(f"#{suffix}")
    assert download.value.suggested_filename.endswith(f"-micro_f1.{suffix}")
    return download.value.path()


def test_a_view_is_saved_as_csv(page, site, tmp_path):
    study = results({"mine": 0.6, '=1+1, "a"': 0.5, "猫": 0.4}, ["-x", "b\nc"])
    open_board(page, study, tmp_path, "table=datasets", site)
    table = pd.read_csv(saved(page, "csv"), index_col="Data set")
    assert "Micro-F1 in %, as fitted, on 2 of 2 data sets" in table.index[-1]
    assert (table.index[0], table.columns[-2]) == ("'-x", '\'=1+1, "a"')
    scores = table.iloc[:-1, -3:].rename(index=unguard, columns=unguard)
    pd.testing.assert_frame_equal(scores, 100 * study.table(), check_names=False, rtol=1e-8)

    open_board(page, study, tmp_path, "sort=score&order=reversed", site)
    ranking = pd.read_csv(saved(page, "csv"))[:-1]
    assert list(ranking["Place"]) == [3, 2, 1]
    assert list(ranking["Mean score"]) == pytest.approx(list(100 * study.table().mean())[::-1])


def test_every_view_of_19_methods_fits_a_page_of_latex(page, tmp_path, pdflatex):
    names = [f"set {j}" for j in range(44)] + [r"\input{x} 50% & $_^~# Café 猫 [1]"]
    study, texts = results(crowd(18) | {HOSTILE[:12]: 0.1}, names), []
    for table in ("ranking", "datasets", "pair"):
        open_board(page, study, tmp_path, f"table={table}")
        texts.append(saved(page, "tex").read_text())
    assert [text.count(r"$\pm$") for text in texts] == [0, 19 * 45, 2 * 45]
    assert texts[0].count(r"\begin{tabular}") == 1
    assert r"1 & \textsc{Mine}$_\alpha$ & 1 & 1.00 & 69.0 & 45 & 1.0 \\" in texts[0]
    assert compile_latex(pdflatex, tmp_path, texts) == ""
