"""The parts of the docs that are made from `results/`.

Each stands between the lines `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import re
from pathlib import Path
from statistics import median

from sha3hw.records import Point, read_results, row
from sha3hw.report import findings, notes
from sha3hw.report.formats.plain import markdown
from sha3hw.report.styles import common
from sha3hw.report.table import Column, Row, Table

ROOT = Path(__file__).resolve().parents[1]
_BLOCK = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(?=<!-- end -->)", re.DOTALL)

MHZ = Column("mhz", "MHz", "", 1)
AREAS = [Column("area", "Area", "slices", 0), Column("occupied_area", "Occupied", "", 0, True)]
SPEEDS = [
    Column("throughput_gbps", "Gbit/s", "", 2),
    Column("efficiency", "Mbit/s per slice", "", 2),
]


def _points(name: str) -> list[Point]:
    return read_results(ROOT / "results" / name).current


def _table(points: list[Point], *columns: Column) -> str:
    rows = [Row(row(point), notes.marks(point)) for point in points]
    return markdown(Table("", list(columns), [rows]))


def six_cores() -> str:
    names = common.ALGORITHM, Column("method", "Method")
    return _table(_points("mmh"), *names, MHZ, common.LATENCY, *AREAS, *SPEEDS)


def best_designs() -> str:
    messages = Column("messages_in_flight", "Messages", "", 0)
    return _table(_points("best"), common.DESIGN, messages, MHZ, *AREAS, *SPEEDS)


def seed_spread() -> str:
    seeded = (point for point in _points("pipelining") if len(point.runs) > 1)
    spreads = [point.mhz_best / point.mhz_worst - 1 for point in seeded]
    return (
        "In [`results/pipelining`](../results/pipelining/table2.md), the best of three seeds is "
        f"typically {median(spreads):.0%} above the worst, and up to {max(spreads):.0%}.\n"
    )


FIGURES = {"six-cores": six_cores, "best-designs": best_designs, "seed-spread": seed_spread}


def rebuilt_pages() -> dict[Path, str]:
    """Every page that has such a part, as it should read."""
    page = ROOT / "docs" / "findings.md"
    pages = {page: findings.updated(page, findings.markdown_page(ROOT / "results"))}
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        text = pages.get(page) or page.read_text(encoding="utf-8")
        if _BLOCK.search(text):
            pages[page] = _BLOCK.sub(lambda found: found[1] + FIGURES[found[2]](), text)
    return pages
