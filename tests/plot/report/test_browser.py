"""The report in headless Chromium: that which HYPERGRAPH_SSL_BROWSER names, or one on the PATH."""

import contextlib
import os
import shutil

import pandas as pd
import pytest

import hypergraph_ssl as hs

NAMED_BROWSER = os.environ.get("HYPERGRAPH_SSL_BROWSER")
BROWSER = NAMED_BROWSER or shutil.which("chromium") or shutil.which("google-chrome")
if not NAMED_BROWSER:
    pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(BROWSER is None, reason="install Chromium")

MARKUP = '</script><!--<script><img src=x onerror=alert(1)><b>"bold"</b> &amp; $$x$$ @x $& {{ 1 }}'
CLASS = "<i>$$a$$</i></script>"
AUTHOR = "<u>Müller</u>"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture(scope="module")
def labelled():
    """Generated papers, with markup in a title, an author, a class and the heading."""
    papers = hs.datasets.bibliography(150, labelled=0.3)
    papers["Topic"] = papers["Topic"].replace(papers["Topic"].mode()[0], CLASS)
    papers.loc[papers["Topic"] == CLASS, "Authors"] += f"; {AUTHOR}"
    result = hs.label(hs.from_table(papers, "Authors"), papers["Topic"], papers["Title"])
    papers.loc[result.confidence.idxmin(), "Title"] = MARKUP
    return papers, result, hs.plot.Report(result, table=papers, heading=MARKUP)


@contextlib.contextmanager
def opened(browser, path, script=""):
    """The page, which must log no error, open no dialog and request nothing but itself."""
    page = browser.new_page(viewport={"width": 1280, "height": 1000}, offline=True)
    faults, requests = [], []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.add_init_script(script)
    page.goto(path.as_uri())
    try:
        yield page
    finally:
        page.close()
        assert faults == []
    assert requests == [path.as_uri()]


@pytest.fixture(scope="module")
def loaded(browser, labelled, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    labelled[2].save(path)
    with opened(browser, path) as page:
        page.wait_for_selector("body[data-ready]")
        yield page


@pytest.fixture
def page(loaded):
    loaded.click("#reset")
    return loaded


def read_model(page, name, expression):
    found = f"Bokeh.documents.map(each => each.get_model_by_name('{name}')).find(Boolean)"
    return page.evaluate(f"(model => {expression})({found})")


def hover_over_match(frame, query):
    """Search, go to the first match, and point at the middle of the map, where it now is."""
    frame.locator("#search").fill(query)
    frame.locator("#matches button").first.click()
    frame.locator("#map").hover()
    return frame.locator(".bk-tooltip-content")


def test_hover_shows_a_title_with_its_year_and_class(page, labelled, expect):
    papers = labelled[0]
    paper = papers[papers["Topic"].notna()].iloc[0]
    tooltip = hover_over_match(page, paper["Title"])
    for text in paper["Title"], paper["Year"], f"{paper['Topic']} (given)":
        expect(tooltip).to_contain_text(text)


def test_search_needs_every_word_and_ignores_case_and_accents(page, labelled, expect):
    papers = labelled[0]
    by_author = papers[papers["Authors"].str.contains(AUTHOR, regex=False)]
    year = by_author["Year"].iloc[0]
    for query, expected in [
        ("MULLER</u>", by_author),
        (f" {year}  müller</u>", by_author[by_author["Year"] == year]),
        (".*(", papers[:0]),
    ]:
        page.fill("#search", query)
        expect(page.locator("#found")).to_contain_text(f"{len(expected)} match")
        expect(page.locator("#matches button")).to_have_count(len(expected))
        drawn = read_model(
            page, "dots", "[...model.view.indices].map(i => model.data_source.data.title[i])"
        )
        assert sorted(drawn) == sorted(expected["Title"])


def test_the_legend_singles_out_a_class(page, labelled):
    button = page.locator("#legend button", has_text=CLASS)
    button.click()
    assert (
        read_model(page, "dots", "model.view.indices.count") == (labelled[1].labels == CLASS).sum()
    )
    button.click()
    assert read_model(page, "dots", "model.view.indices.count") == 150


def test_the_wheel_zooms_and_reset_undoes_it(page):
    width = "model.x_range.end - model.x_range.start"
    whole = read_model(page, "map", width)
    page.hover("#map")
    page.mouse.wheel(0, -300)
    page.wait_for_function(f"(model => {width})(Bokeh.documents[0].roots()[0]) < {0.9 * whole}")
    page.click("#reset")
    assert read_model(page, "map", width) == pytest.approx(whole)


def test_the_bars_count_each_class_by_year(page, labelled):
    papers, result, _ = labelled
    columns = "['year', 'name', 'count', 'top'].map(column => [...model.data[column]])"
    years, names, counts, tops = read_model(page, "bars", columns)
    expected = pd.crosstab(papers["Year"].astype(int), result.labels).stack()
    assert pd.Series(counts, [years, names]).to_dict() == expected[expected > 0].to_dict()
    heights = pd.Series(tops).groupby(years).max()
    assert heights.to_dict() == papers["Year"].astype(int).value_counts().to_dict()


def test_markup_stays_text(page, labelled, expect):
    assert page.title() == MARKUP
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#least-certain")).to_contain_text(MARKUP)
    expect(page.locator("#groups")).to_contain_text(CLASS)
    expect(page.locator("#groups")).to_contain_text(AUTHOR)
    expect(hover_over_match(page, "onerror")).to_contain_text(MARKUP)
    expect(page.locator("#matches")).to_contain_text(MARKUP)
    assert page.locator("img, i, u, b:text('bold')").count() == 0  # shadow roots are searched too

    tooltip = hover_over_match(page, AUTHOR)
    expect(tooltip).to_contain_text(AUTHOR)
    expect(tooltip).to_contain_text(CLASS)
    assert page.locator("i, u").count() == 0


def test_it_works_in_a_notebooks_frame(browser, labelled, expect, tmp_path):
    path = tmp_path / "notebook.html"
    path.write_text(f'<meta charset="utf-8">{labelled[2]._repr_html_()}', "utf-8")
    with opened(browser, path) as page:
        frame = page.frame_locator("iframe")
        frame.locator("body[data-ready]").wait_for()
        expect(hover_over_match(frame, "onerror")).to_contain_text(MARKUP)


def test_bare_clusters_work_without_webgl(browser, expect, tmp_path):
    H = hs.Hypergraph([["ann", "bo"], ["cy", "di"]], nodes=["ann", "bo", "cy", "di", "ed"])
    hs.plot.Report(pd.Series({"ann": 0, "bo": 0, "cy": 1, "di": 1}), H).save(tmp_path / "r.html")
    without_webgl = """
        const { getContext } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
        };"""
    with opened(browser, tmp_path / "r.html", without_webgl) as page:
        page.wait_for_selector("body[data-ready]")
        expect(hover_over_match(page, "cy")).to_have_text("cy Cluster 1")
        expect(hover_over_match(page, "ed")).to_have_text("ed No cluster")
