"""Finding one's way in the leaderboard and the reports, in a real browser."""

import shutil
from itertools import pairwise

from browsing import (
    HOSTILE,
    LEVELS,
    PHONE,
    assert_headings_stay,
    cells,
    is_in_sight,
    open_board,
    varied_study,
)
from made_up_results import crowd, results
from playwright.sync_api import expect

from bimlc.places import REFERENCE


def state(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    chosen = page.locator("select").evaluate_all("selects => selects.map(select => select.value)")
    return (
        chosen,
        page.inner_text("#status"),
        cells(page),
        page.locator("dialog[open]").all_inner_texts(),
    )


def facts(page):
    page.wait_for_selector("dialog[open]")
    headings, texts = (page.locator(f"#facts {tag}").all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(headings, texts, strict=True))


def test_back_forward_reload_and_a_link_show_the_same_view(page, site, tmp_path):
    open_board(page, varied_study(), tmp_path, site=site)
    visited = [(page.url, state(page))]
    for step in (
        lambda: page.select_option("#metric", "hamming_loss"),
        lambda: page.select_option("#domain", "image"),
        lambda: page.click("#sort-name"),
        lambda: page.click("#tab-pair"),
        lambda: page.select_option("#second", HOSTILE),
        lambda: page.locator("tbody").get_by_text(HOSTILE).click(),
    ):
        step()
        visited.append((page.evaluate("location.href"), state(page)))
    assert len({str(shown) for _, shown in visited}) == len(visited)

    page.reload()
    assert state(page) == visited[-1][1]
    (tmp_path / "elsewhere.html").write_text('<link rel="icon" href="data:,">')
    page.goto(f"{site}/elsewhere.html")
    for _, shown in visited[::-1]:
        page.go_back()
        assert state(page) == shown
    for _, shown in visited[1:]:
        page.go_forward()
        assert state(page) == shown
    for address, shown in visited[2::2]:
        page.goto("about:blank")
        page.goto(address)
        assert state(page) == shown


def test_a_link_to_what_is_not_there_says_so(page, tmp_path):
    open_board(page, varied_study(), tmp_path, "metric=gone&domain=image&constructor=1")
    assert "no metric=gone and no constructor=1" in page.inner_text("#unknown")
    assert page.inner_text("#status").startswith("Micro-F1 in %, as fitted, on 12 of 24")
    page.select_option("#rows", "many")
    assert page.is_hidden("#unknown")
    assert page.url.endswith("#domain=image&metric=micro_f1&rows=many")


def test_a_data_set_and_a_method_say_what_they_are(page):
    board = (REFERENCE / "standard/leaderboard.html").as_uri()
    page.goto(f"{board}#dataset=genbase")
    genbase = facts(page)
    assert genbase["Size"] == "662 rows, 1185 features, 27 labels"
    assert (genbase["Source"][:8], genbase["Licence"]) == ("Diplaris", "not stated")
    assert "Protein Classification" in genbase["Citation"]
    assert genbase["Twins"].startswith("79.6 % of the rows")
    page.click("#close")
    page.get_by_role("link", name="Random forest").click()
    forest = facts(page)
    assert ("Breiman" in forest["Paper"], forest["Notes"][:9]) == (True, "100 trees")
    assert forest["Grid"].startswith("8 points of max_features, min_samples_leaf\nsqrt, 2\n0.3, 2")
    assert forest["Grid on goemotions"].endswith("sqrt, 5\n0.03, 2")
    assert "Out of time" not in forest


def test_a_method_says_where_its_search_ran_out_of_time(page, tmp_path):
    study = results(crowd(2), datasets=3)
    cut = study.fits.eval("method == 'mine' and dataset == 'set 1' and fold == 2")
    study.fits.loc[cut, "diagnostics"] = '{"predicted_labels": 1, "untried_points": 2}'
    open_board(page, study, tmp_path, "method=mine")
    assert facts(page)["Out of time"].endswith("on 1 of 3 data sets: set 1.")


def test_without_a_budget_the_whole_grid_is_shown(page):
    page.goto(f"{(REFERENCE / 'replication/leaderboard.html').as_uri()}#method=br")
    assert facts(page)["Grid"] == "5 points\nC: 0.1, 1, 10, 50, 100"


def test_a_swept_parameter_is_not_shown_as_searched(page):
    page.goto(f"{(REFERENCE / 'label-space/leaderboard.html').as_uri()}#method=cplst")
    assert facts(page)["Grid"] == "None."


def test_the_leaderboard_works_by_keyboard(page, tmp_path):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    open_board(page, varied_study(), tmp_path)
    press("Tab", "Tab", "ArrowDown")
    assert cells(page)[0][1] == "poor"  # by Hamming loss
    press(*["Tab"] * 11, "Enter", "Space")
    assert page.inner_text("[aria-sort=descending]") == "Mean rank"
    press(*["Tab"] * 4, "Enter")
    expect(page.locator("dialog[open] h2")).to_have_text("mine")
    press("Escape")
    page.wait_for_url(lambda url: "method=" not in url)
    expect(page.locator(":focus")).to_have_text("mine")
    press(*["Shift+Tab"] * 8, "Enter")
    expect(page.locator("[aria-current]:focus")).to_have_text("Two methods")
    press("Tab")
    expect(page.locator("#first")).to_be_focused()


def test_19_methods_fit_a_phone(page, tmp_path):
    page.set_viewport_size(PHONE)
    open_board(page, varied_study(crowd(16) | LEVELS), tmp_path)
    assert (page.inner_text("h1"), len(cells(page))) == (HOSTILE, 19)
    names = page.locator("#plot g text").evaluate_all("all => all.map(one => one.getBBox().y)")
    assert min(b - a for a, b in pairwise(names)) > 14
    assert_headings_stay(page.locator(".scroll"))
    page.click("#tab-datasets")
    page.wait_for_selector("#tab-datasets[aria-current]")
    assert_headings_stay(page.locator(".scroll"))


def test_a_newcomer_finds_the_verdict_and_the_papers_tables(page, site, tmp_path):
    shutil.copy(REFERENCE / "replication/report.html", tmp_path)
    page.goto(f"{site}/report.html")
    links = [page.get_by_role("link", name=f"Table {n}.") for n in range(2, 6)]
    assert all(map(is_in_sight, [page.get_by_text("The verdict on 16 claims: 11 "), *links]))
    page.set_viewport_size(PHONE)
    assert is_in_sight(page.locator(".conclusion"))
    links[1].click()
    assert is_in_sight(page.locator("summary", has_text="Table 3. Macro-F1"))
    page.click("#to-contents")
    assert all(map(is_in_sight, links))


def test_a_reports_contents_reach_every_table_by_keyboard_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto((REFERENCE / "standard/report.html").as_uri())
    targets = page.locator("nav a").evaluate_all("all => all.map(a => a.hash.slice(1))")
    places = page.locator("main [id]:not(a)").evaluate_all("all => all.map(one => one.id)")
    assert targets == places
    assert len(set(places)) == len(places) > page.locator("table").count() > 60

    page.locator("nav summary").first.focus()
    for key in ("Enter", *["Tab"] * 5, "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("aria-label") == "Macro-precision in %"
    assert_headings_stay(page.locator(":focus"))
