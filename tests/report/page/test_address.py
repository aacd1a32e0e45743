"""The address holds the view."""

from urllib.parse import quote

from tests.report.page.reader import SCRIPT
from tests.report.synthetic import ECP5, HOSTILE, hostile, six


def test_a_link_and_a_reload_restore_filters_sorting_zoom_and_selection(page):
    start = page.view()
    page.filter(method="MMH", target="ecp5-85k")
    page.search("256 mmh")
    page.press("Throughput")
    page.press("Throughput")
    page.press("Zoom in")
    page.choose("luffa-256:mmh")
    view = page.view()
    assert all(now != before for now, before in zip(view, start, strict=True))
    link = page.browser.current_url
    page.browser.refresh()
    assert page.view() == view
    page.visit(link)
    assert page.view() == view


def test_back_and_forward_go_through_the_views_and_a_typed_word_is_one_step(page):
    views = [page.view()]
    for step in (
        lambda: page.filter(target="ecp5-85k"),
        lambda: page.choose("bmw-256:mmh"),
        lambda: page.search("luffa"),
        lambda: page.press("Zoom in"),
    ):
        step()
        views.append(page.view())
    for view in reversed(views[:-1]):
        page.browser.back()
        page.until(lambda view=view: page.view() == view)
    page.browser.forward()
    page.until(lambda: page.view() == views[1])


def test_after_back_from_another_page_filters_and_table_agree(page):
    page.filter(hash="luffa-256")
    view = page.view()
    page.run("addEventListener('unload', () => {})")  # so that the page is not kept alive
    page.browser.get("about:blank")
    page.browser.back()
    assert page.view() == view


def test_any_name_survives_the_address(open_page):
    target = ECP5.model_copy(update={"name": "a,b&sort=area#100%2C é+"})
    page = open_page([*six(target), hostile(target=target)])
    page.filter(target=target.name)
    page.search(HOSTILE)
    page.press("Zoom in")
    page.choose(HOSTILE, target.name)
    view = page.view()
    page.visit(page.browser.current_url)
    assert page.view() == view and page.chosen() == HOSTILE and not page.one("#ignored").text


def test_what_a_link_names_in_vain_is_left_out_and_said_as_text(open_page):
    zooms = "zoom=1,2,x&zoom=9,1,1,2,osu018&zoom=0,Infinity,1,2,osu018"
    page = open_page(address=f"#hash={quote(SCRIPT)}&method=MMH&sort=constructor&design=%&{zooms}")
    assert set(page.column("Method")) == {"MMH"} and len(page.all(".point")) == 4
    said = page.one("#ignored").text
    assert f"hash “{SCRIPT}”, sort “constructor”, design “%”" in said and said.count("zoom") == 3
    assert not page.all("img")
