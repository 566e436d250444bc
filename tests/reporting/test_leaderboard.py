"""The leaderboard, in a real browser."""

from itertools import combinations

import numpy as np
import pytest
from made_up_results import results
from playwright.sync_api import sync_playwright
from scipy.stats import rankdata, wilcoxon

from bimlc.evaluation.statistics import holm
from bimlc.reporting.render import write_leaderboard

HOSTILE = "</script><img src=x onerror=alert(1)><!--" + "W" * 80
LEVELS = {"mine": 0.62, HOSTILE: 0.6, "__proto__": 0.595, "poor": 0.5}


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def study():
    found = results(LEVELS, [f"set {j}" for j in range(23)] + [HOSTILE], noise=0.02, title=HOSTILE)
    for j, (name, data) in enumerate(found.about.datasets.items()):
        facts = {"domain": ["text", "image"][j % 2], "rows": 500 * j + 500, "labels": 5 * j + 5}
        found.about.datasets[name] = data.model_copy(update=facts)
    return found


@pytest.fixture
def page(browser, study, tmp_path):
    write_leaderboard(study, tmp_path)
    page, faults, url = browser.new_page(), [], (tmp_path / "leaderboard.html").as_uri()
    for event in ("pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.url == url or faults.append(request))
    page.goto(url)
    yield page
    assert faults == []
    page.close()


def cells(page, table):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(f"#{table} tbody tr").evaluate_all(script)


@pytest.mark.parametrize(
    ("filters", "kept"),
    [
        ({}, slice(None)),
        ({"domain": "image"}, slice(1, None, 2)),
        ({"rows": "1,001 to 5,000"}, slice(2, 10)),
        ({"labels": "21 to 100", "rows": "over 5,000"}, slice(10, 20)),
    ],
)
@pytest.mark.parametrize(
    ("title", "metric", "sign", "digits"),
    [("Micro-F1 in %", "micro_f1", 1, 1), ("Hamming loss in %", "hamming_loss", -1, 2)],
)
def test_every_figure_follows_from_the_scores(
    page, study, filters, kept, title, metric, sign, digits
):
    for name, option in (filters | {"metric": title}).items():
        page.select_option(f"#{name}", option)
    folds = study.scores.query("metric == @metric").groupby(["dataset", "method"])["value"]
    means, spreads = (
        100 * t.unstack().loc[study.datasets[kept]] for t in (folds.mean(), folds.std())
    )
    ranks = means.apply(lambda row: rankdata(-sign * row), axis=1, result_type="broadcast")
    order = list(ranks[list(LEVELS)].mean().sort_values(kind="stable").index)

    shown = cells(page, "ranking")
    assert [row[1:5] + row[6:] for row in shown] == [
        [
            m,
            f"{ranks[m].mean():.2f}",
            f"{means[m].mean():.{digits}f}",
            str((ranks[m] == 1).sum()),
            "1.0",
        ]
        for m in order
    ]
    assert [row[:1] + row[4:] for row in cells(page, "datasets")] == [
        [name, *(f"{means[m][name]:.{digits}f} ± {spreads[m][name]:.{digits}f}" for m in order)]
        for name in means.index
    ]
    letters, pairs = {row[1]: set(row[5].split()) for row in shown}, list(combinations(order, 2))
    p_values = holm([wilcoxon(means[a], means[b]).pvalue for a, b in pairs])
    assert [not letters[a] & letters[b] for a, b in pairs] == [p < 0.05 for p in p_values]
    assert page.locator("#plot circle").count() == len(LEVELS)


def test_its_test_is_scipys(page):
    rng = np.random.default_rng(0)
    for n in (2, 5, 14, 40, 51):
        for gaps in (rng.normal(0.3, 1, n), rng.choice([-2, -1, 1, 2, 3], n)):
            found = page.evaluate("gaps => signedRankP(gaps)", gaps.tolist())
            assert found == pytest.approx(wilcoxon(gaps).pvalue, abs=1e-6)


def test_a_missing_result_ranks_last_and_an_empty_choice_says_so(page, study, tmp_path):
    study.scores = study.scores.query("not (method == 'mine' and dataset == 'set 0')")
    write_leaderboard(study, tmp_path)
    page.reload()
    page.select_option("#rows", "up to 1,000")
    page.select_option("#domain", "text")
    assert cells(page, "ranking")[-1][1:5] == ["mine", "4.00", "incomplete", "0"]
    assert "too few" in page.inner_text("#status")
    page.select_option("#labels", "over 100")
    assert page.inner_text("#status").startswith("0 of 24")
    assert not page.is_visible("#ranking")


def test_it_works_with_the_keyboard_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.inner_text("h1") == HOSTILE
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert cells(page, "ranking")[0][1] == "poor"  # by Hamming loss
    for key in ["Tab"] * 6 + ["Enter", "Space"]:
        page.keyboard.press(key)
    assert page.inner_text("[aria-sort=descending]") == "Mean rank"
    assert cells(page, "ranking")[0][1] == "mine"
