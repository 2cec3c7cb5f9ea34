"""The real book, in a browser."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

import wpcore as wp
from wpbook import sources
from wpcore.companion.text import number

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE = {"viewport": {"width": 320, "height": 700}, "has_touch": True}
MOVED = sources.config()["sphinx"]["config"]["moved"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, html):
    """Opens a page with no network, and fails on any error of its scripts."""
    pages, errors = [], []

    def visit(name, **options):
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.on("pageerror", lambda error: errors.append(str(error)))
        load(page, html / f"{name}.html")
        return page

    yield visit
    assert not errors
    for page in pages:
        page.close()


def load(page, file):
    page.goto(file.as_uri())
    page.evaluate("() => window.MathJax?.startup?.promise")
    page.evaluate("() => document.fonts.ready")


UNFOLD = """async () => {
    document.querySelectorAll(".toggle-hidden").forEach((e) => e.classList.remove("toggle-hidden"));
    document.querySelectorAll("article details").forEach((e) => (e.open = true));
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""
FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("mjx-container, pre, code, script, style").forEach((e) => e.remove());
    const right = (e) => e.getBoundingClientRect().right;
    const wide = (e) => e.scrollWidth > e.clientWidth + 1;
    const says = (e) => getComputedStyle(e, "::before").content.includes("Scroll");
    const cutOff = (e) => right(e) > right(e.closest("p, li, td, th, dt, article")) + 1;
    const named = (what, found) => found.map((e) => `${what}: ${e.parentNode.textContent}`);
    const boxes = all(".pst-scrollable-table-container, article pre");
    const formulas = all("div.math > mjx-container").filter((e) => wide(e) || wide(e.parentNode));
    const isChapter = !location.pathname.includes("/notebooks/");
    return [
        ...(article.textContent.match(/\\\\[a-zA-Z([]+|\\$/g) ?? []),
        ...named("misread", all("mjx-merror, mjx-mtext[style*=red]")),
        ...named("cut off", all("article span.math mjx-math").filter(cutOff)),
        ...named("too wide", isChapter ? formulas : formulas.filter((e) => !says(e.parentNode))),
        ...named("hidden", boxes.filter((e) => wide(e) && !says(e))),
        ...named("a false hint", boxes.filter((e) => !e.matches("pre") && says(e) && !wide(e))),
        ...named("a tab stop", all("mjx-container[tabindex='0']").slice(0, 1)),
        ...[...document.images].filter((image) => !image.naturalWidth).map((image) => image.src),
        ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
    ];
}"""


CUT_ON_PAPER = """() => [...document.querySelectorAll("article *")]
    .filter((e) => e.matches("pre, div.math, div.math > *, .pst-scrollable-table-container"))
    .filter((e) => e.checkVisibility())
    .filter((e) => e.scrollWidth > e.clientWidth + 1
        || getComputedStyle(e, "::before").content.includes("Scroll"))
    .map((e) => e.textContent.slice(0, 80))"""
FAINT = """() => {
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = (layers) => {
        for (pen.fillStyle of ["white", ...layers]) pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((x) => x / 255)
            .map((x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const style = getComputedStyle;
    const behind = (e) => (e ? [...behind(e.parentElement), style(e).backgroundColor] : []);
    const contrast = (e) => luminance([...behind(e), style(e).color]) / luminance(behind(e));
    return [...document.querySelectorAll("article :not(svg *, mjx-container *)")]
        .filter((e) => [...e.childNodes].some((x) => x.nodeType == 3 && x.nodeValue.trim()))
        .filter((e) => e.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
        .filter((e) => Math.max(contrast(e), 1 / contrast(e)) < 4.5)
        .map((e) => e.outerHTML.slice(0, 80));
}"""


def test_every_page_is_whole_on_a_small_phone_and_on_paper(visit, html):
    page, faults = visit("index", **PHONE), []
    for file in [*html.glob("*.html"), *html.glob("notebooks/*.html")]:
        if file.stem not in ("genindex", "py-modindex", "search", *MOVED):
            page.emulate_media(media="screen")
            page.set_viewport_size(PHONE["viewport"])
            load(page, file)
            page.evaluate(UNFOLD)
            faults += [f"{file.name}: {fault}" for fault in page.evaluate(FAULTS)]
            page.set_viewport_size({"width": 718, "height": 1000})  # A4, less margins of 1 cm
            page.emulate_media(media="print")
            faults += [f"{file.name} on paper: {fault}" for fault in page.evaluate(CUT_ON_PAPER)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_stands_out_even_where_a_link_has_led(visit, theme):
    page = visit("papers", color_scheme=theme)
    page.locator("tbody tr").first.hover()
    assert not page.evaluate(FAINT)
    page = visit("api", color_scheme=theme)
    signature = page.locator("[id='wpcore.solve']")
    signature.locator("a.headerlink").dispatch_event("click")
    page.wait_for_url("**#wpcore.solve")
    assert not page.evaluate(FAINT)
    signature.get_by_role("link", name="[source]").click()
    page.wait_for_url("**/_modules/**")
    assert not page.evaluate(FAINT)


@pytest.mark.parametrize("width", [320, 1280])
def test_a_source_page_cuts_no_line(visit, html, width):
    page, files = (
        visit("api", viewport={"width": width, "height": 700}),
        html.glob("_modules/*/**/*.html"),
    )
    cut = []
    for file in files:
        load(page, file)
        cut.append(page.evaluate(CUT_ON_PAPER))
    assert cut and not any(cut)


def test_the_phones_menu(visit):
    page = visit("index", **PHONE)
    page.locator("button.primary-toggle:visible").first.click()
    page.locator("dialog[open] a[href='model.html']").click()
    page.wait_for_url("**/model.html")


def test_the_phones_contents_give_way_to_the_section_that_is_tapped(visit):
    page = visit("model", **PHONE)
    page.locator("button.secondary-toggle:visible").tap()
    link = page.locator("dialog[open] .toc-h2 > a").nth(2)
    section = link.get_attribute("href")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator(f"{section} > h2")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator(f"{section} :focus")).to_have_count(1)


@pytest.mark.parametrize("menu", ["primary-toggle", "secondary-toggle", "search-button"])
def test_focus_returns_to_the_button_when_its_menu_closes(visit, menu):
    page = visit("model", **PHONE)
    button, opened = page.locator(f"button.{menu}:visible").first, page.locator("dialog[open]")
    button.press("Enter")
    expect(opened).to_have_count(1)
    page.keyboard.press("Escape")
    expect(opened).to_have_count(0)
    expect(button).to_be_focused()

    button.blur()
    button.tap()
    expect(opened).to_have_count(1)
    page.wait_for_function("() => !document.getAnimations().length")
    page.touchscreen.tap(315 if menu == "primary-toggle" else 5, 690)  # beside the menu
    expect(opened).to_have_count(0)
    expect(button).to_be_focused()
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_an_excerpt_looks_unlike_a_program_and_has_no_copy_button(visit):
    page = visit("model")
    excerpts = page.locator("div[id^=code-]")
    programs = page.locator(".highlight-python:not([id^=code-])")
    expect(programs.locator("button.copybtn")).to_have_count(programs.count())
    expect(excerpts.locator("button.copybtn")).to_have_count(0)
    assert all("excerpt" in text.splitlines()[0] for text in excerpts.all_text_contents())
    look = "e => getComputedStyle(e).borderTopStyle"
    assert excerpts.locator("pre").first.evaluate(look) == "none"
    assert programs.locator("pre").first.evaluate(look) == "solid"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("limits.html", MOVED["limits"]),
        ("best-rate.html#fig-best-rate", f"{MOVED['best-rate'].partition('#')[0]}#fig-best-rate"),
        ("papers.html#slips-and-ambiguities", "papers.html#misprints-and-ambiguities"),
        ("random-direction.html#two-kinds-of-noise", "batches.html#two-kinds-of-noise"),
    ],
)
def test_an_old_address_leads_to_the_new_place(browser, html, old, new):
    with browser.new_page(offline=True) as page:
        page.goto(f"{html.as_uri()}/{old}", wait_until="commit")
        page.wait_for_url(f"**/{new}")
        expect(page.locator(":target")).to_be_visible()


def test_the_routes_come_within_a_phones_second_screen(visit):
    page = visit("index", **PHONE)
    last = page.locator("article dt").last.bounding_box()
    assert last["y"] + last["height"] < 2 * page.viewport_size["height"]


@pytest.mark.parametrize("words", ["input", "error time", "c"])
def test_arriving_from_a_search_spoils_no_widget_or_formula(browser, html, words):
    page = browser.new_page()
    page.goto(f"{(html / 'unequal-inputs.html').as_uri()}?highlight={words}")
    expect(page.locator("p .highlighted").first).to_be_attached()
    page.evaluate("MathJax.startup.promise")
    assert not page.locator(":is(style, .wpcore-widget) .highlighted").count()
    assert page.locator(".math").count() == page.locator(".math > mjx-container").count()
    page.close()


def drawn(page):
    return page.locator(".wpcore-widget .panels").inner_html()


@pytest.mark.parametrize("chapter", ["small-c", "wrong-labels", "rosenbrock", "three-figures"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_widget_works_by_keyboard_and_touch(visit, chapter, theme):
    page = visit(chapter, color_scheme=theme, **PHONE)
    widget = page.locator(".wpcore-widget")
    assert widget.get_by_role("list", name="Legend").locator("li").count() > 1
    ink = widget.locator("svg text").first.evaluate("e => getComputedStyle(e).fill")
    assert (int(ink[4:].split(",")[0]) > 128) == (theme == "dark")
    for control in widget.locator("input, select").all():
        expect(control).to_have_accessible_name(control.evaluate("e => e.ariaLabel"))
        before = drawn(page), widget.get_by_role("status").inner_text()
        control.press("ArrowDown" if control.evaluate("e => e.options") else "ArrowRight")
        assert drawn(page) != before[0] and widget.get_by_role("status").inner_text() != before[1]
    slider, before = widget.get_by_role("slider").last, drawn(page)
    slider.tap(position={"x": 5, "y": 15})
    assert slider.input_value() == "0" and drawn(page) != before


def test_a_widget_shows_the_packages_numbers_and_survives_back(visit):
    page = visit("three-figures")
    page.get_by_role("slider", name=re.compile(r"\bc$")).fill("1")
    page.locator("a.right-next").click()
    page.wait_for_url(lambda url: "three-figures" not in url)
    page.go_back()
    for expected in None, 0.1:
        slider = page.get_by_role("slider", name=re.compile(r"\bc$"))
        if expected:
            slider.fill("1")
        c = [0.05, 0.1, 0.2, 0.3, 0.5, 1.0][int(slider.input_value())]
        error = wp.solve(wp.AWP(1, c), 1e8).eps_g[0]
        expect(slider).to_have_attribute("aria-valuetext", f"{c:g}")
        expect(page.get_by_role("status")).to_contain_text(number(error))

    # The curve's last point lies where the axis's own labels put that error.
    ticks = page.locator(".wpcore-widget text[text-anchor=end]").all()
    heights = {tick.text_content(): float(tick.get_attribute("y")) for tick in ticks}
    frame = page.locator(".wpcore-widget svg svg")
    end = float(frame.locator("path").last.get_attribute("d").split()[-1])
    share = (end + float(frame.get_attribute("y")) - heights["1"]) / (
        heights["0.01"] - heights["1"]
    )
    assert -2 * share == pytest.approx(np.log10(error), abs=0.02)


def test_paper_gets_dark_ink_and_no_folds(visit):
    page = visit("model", color_scheme="dark")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator("article details:not([open])")).to_have_count(0)
    page.emulate_media(media="screen")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_keyboards_focus_shows(visit):
    page, seen = visit("closed-forms"), set()
    ring = """() => {
        const e = document.activeElement, style = getComputedStyle(e);
        return [e.className, style.outlineStyle !== "none" && parseFloat(style.outlineWidth) > 0];
    }"""
    while page.keyboard.press("Tab") or page.evaluate(
        "() => document.activeElement != document.body"
    ):
        name, shows = page.evaluate(ring)
        assert shows, name
        seen.update(name.split())
    assert {"primary-toggle", "dropdown-toggle"} <= seen


@pytest.fixture(scope="module")
def search(browser, html):
    """Gives the list of results. Their excerpts need a server."""
    handler = partial(SimpleHTTPRequestHandler, directory=html)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport=PHONE["viewport"])

        def search(query):
            page.goto(f"http://127.0.0.1:{server.server_port}/search.html?q={query}")
            expect(page.locator("p.search-summary")).to_contain_text("Search finished")
            return page.locator("ul.search")

        yield search
        page.close()
        server.shutdown()


def addresses(results):
    return results.locator("li > a").evaluate_all("x => x.map(a => a.getAttribute('href'))")


def excerpts(results):
    """Once they have all come, and have been typeset."""
    results.page.wait_for_load_state("networkidle")
    expect(results).not_to_contain_text("\\", use_inner_text=True)
    return results.locator("p.context")


DEFINED_IN = {
    "awp.html": ["AWP", "awp", "Owen"],
    "weight-perturbation.html": ["WP", "Miyoshi"],
    "model.html": ["Hebb", "AdaTron"],
    "step-sizes.html": ["sign rule", "sign-based rule", "normalized rule", "Almeida"],
    "random-direction.html": ["SPSA"],
    "cite.html": ["BibTeX", "Muller", "Müller"],
    "weight-perturbation.html#eq-m17": ["M17", "(m17)", "(17)", "Eq. (17)", "Eq 17", "Eq. M17"],
    "awp.html#eq-m21": ["equation 21", "eq.21"],
    "step-sizes.html#eq-a5": ["Eq. A5", "A5"],
}


@pytest.mark.parametrize(("query", "first"), [(q, x) for x in DEFINED_IN for q in DEFINED_IN[x]])
def test_a_search_finds_the_definition_first(search, query, first):
    links = addresses(search(query))
    assert links[0] == first
    pages = [link.partition("#")[0] for link in links]
    assert len(set(pages)) == len(pages)
    assert pages == sorted(pages, key=lambda page: page.startswith("notebooks/"))


@pytest.mark.parametrize("query", ["Fig. 2", "figure 2"])
def test_a_search_finds_each_papers_figure(search, query):
    links = addresses(search(query))
    assert set(links[:2]) == {"three-figures.html#fig-learning-rate", "mlp.html#fig-mlp"}


@pytest.mark.parametrize("query", ["Eq. 19", "Eq. A5", "Owen", "AWP"])
def test_a_searchs_excerpts_can_be_read(search, query):
    results = search(query)
    expect(results.locator("li").first.locator("p.context")).to_contain_text(query.split()[-1])
    expect(results).not_to_contain_text("\\", use_inner_text=True)
    expect(results).not_to_contain_text(".pdf")


def numbered(html, selector):
    """A few of the book's own equations or figures, from all through it: number and address."""
    found = [
        (
            re.search(r"[\d.]*\d\b", x.text.removeprefix("Fig."))[0],
            file.name,
            x.find_parent(id=True),
        )
        for file in sorted(html.glob("*.html"))
        for x in BeautifulSoup(file.read_bytes(), "html.parser").select(selector)
    ]
    return [(n, f"{page}#{x['id']}") for n, page, x in found[:: len(found) // 3]]


@pytest.mark.parametrize(
    ("selector", "forms"),
    [
        ("[id^=equation-] > .eqno", ["({})", "Eq. {}", "equation ({})"]),
        ("figure .caption-number", ["Fig. {}", "figure {}"]),
    ],
    ids=["equations", "figures"],
)
def test_a_search_finds_the_books_own_numbers_first(search, html, selector, forms):
    for n, address in numbered(html, selector):
        for form in forms:
            results = search(form.format(n))
            assert addresses(results)[:1] == [address], form.format(n)
        assert len(addresses(results)) == 1
        expect(excerpts(results).first).to_contain_text(n)


def test_a_search_for_online_finds_the_word_with_its_hyphen(search, html):
    chapters = {
        file.name: BeautifulSoup(file.read_bytes(), "html.parser").article
        for file in html.glob("*.html")
        if (sources.BOOK / f"{file.stem}.md").exists()
    }
    expected = {name for name, x in chapters.items() if re.search(r"(?i)\bon-?line", x.text)}
    for query in "online", "on-line":
        results = search(query)
        assert {x.partition("#")[0] for x in addresses(results)} & chapters.keys() == expected
        expect(excerpts(results).first).to_contain_text("on-line", ignore_case=True)


@pytest.mark.parametrize("query", ["Fig. 2", "remake"])
def test_no_excerpt_has_the_mark_of_a_permalink(search, query):
    texts = excerpts(search(query)).all_text_contents()
    assert any(x.lstrip().startswith("Fig.") for x in texts)
    assert not [x for x in texts if "#" in x]


@pytest.mark.parametrize("query", ["Eq. 17", "AWP", "generalization_error"])
def test_the_results_fit_a_small_phone(search, query):
    results = search(query)
    excerpts(results)
    assert results.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    assert results.evaluate("e => e.getBoundingClientRect().right <= innerWidth")
