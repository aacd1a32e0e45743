"""Published rows on the page."""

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
