"""Published rows on the page."""

from tests.report.page.reader import POINTS
from tests.report.synthetic import HOSTILE, six
from tests.report.test_literature import CLEAN


def test_published_rows_get_plots_of_their_own_and_are_not_ranked(open_page, tmp_path):
    more = f"{HOSTILE},doe2020,ecp5-85k,9,slices,999,999\nVague,doe2020,Virtex-6,,,,\n"
    (tmp_path / "papers.csv").write_text(CLEAN + more, encoding="utf-8")
    page = open_page(six(), "--literature", "papers.csv", "--published", address="#sort=-gbps")
    targets = page.column("Target")
    assert targets[:6] == ["ecp5-85k"] * 6
    assert all(target.startswith("Published: ") for target in targets[6:])
    assert "Published: Akin et al., Virtex 4" in targets and HOSTILE in page.column("Design")
    page.choose("Fast (doe2020)", "Published: Virtex-6")
    assert page.facts()["Throughput"] == "12.42 Gbit/s"
    assert page.facts()["published"].startswith("Published in doe2020.")
    assert len(page.all("figure")) == len(set(targets)) - 1  # the vague row has nothing to plot


def test_published_rows_rank_against_none_of_ours_and_are_saved_with_their_source(
    open_page, tmp_path
):
    (tmp_path / "theirs.csv").write_text(
        "name,citation,device,area,area_unit,mhz,throughput_gbps\n"
        "=fast,Ames 2020,Virtex-7,900,slices,400,99\n"
        "slow,Bell 2021,Virtex-7,300,slices,,0.1\n"
    )
    page = open_page(POINTS, "--literature", "theirs.csv")
    page.press("Throughput")
    assert page.column("Throughput")[-3:] == ["–", "0.10", "99.00"]
    assert page.column("Status")[-2:] == ["published"] * 2
    page.search("published")
    assert [mark.get_attribute("fill-opacity") for mark in page.all(".point")] == ["0.35"] * 2
    picture, table = (
        page.save(label).read_text(encoding="utf-8") for label in ("Save SVG", "Save CSV")
    )
    for source in ("Published in Ames 2020.", "Published in Bell 2021."):
        assert source in picture and source in table
    assert "\n'=fast" in table
