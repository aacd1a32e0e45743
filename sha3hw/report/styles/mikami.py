"""Tables 1 and 2 of Mikami et al.: three small Luffa-256 cores."""

from dataclasses import replace

from sha3hw.records import Point
from sha3hw.report import notes, published
from sha3hw.report.selection import Selection
from sha3hw.report.styles import common
from sha3hw.report.table import Column, Mark, Row, Table, listed


def small_luffa(selection: Selection, with_published: bool = False) -> Table:
    papers = published.implementations("mikami")
    architectures = {paper.design: paper.variant for paper in papers}
    points = [p for p in selection.points if f"{p.hash}:{p.preset}" in architectures]
    if not points:
        raise common.missing_inputs("mikami", f"the designs {listed(architectures)}", "mikami")
    rows = []
    for row, point in zip(common.measured_rows(points), points, strict=True):
        paper = published.on_same_device(point.design, point.target.family)
        named = common.with_cells(
            row,
            variant=architectures.get(point.design, point.design),
            published_luts=paper.luts if paper and not with_published else None,
        )
        rows += _ends_of_curve(named, point)
    rows += common.published_rows(selection, "mikami", with_published)
    for row in rows:
        gbps = common.figure(row, "throughput_gbps")
        row.cells["mbps"] = gbps * 1000 if gbps else None
    columns = [
        Column("variant", "Architecture"),
        common.TARGET,
        *common.source_column(rows),
        common.LATENCY,
        common.FREQUENCY,
        *common.BESIDE_FREQUENCY,
        *common.area_columns(rows),
        common.FFS,
        common.LUTS,
        Column("published_luts", "Published", "LUTs", 0, optional=True),
        Column("mbps", "Throughput", "Mbit/s", 1),
        *common.ENERGY,
    ]
    table_notes = [notes.THROUGHPUT]
    if any(row.cells.get("published_luts") for row in rows):
        table_notes.append(f"Published is the LUT count of {papers[0].source.authors} on Virtex 5.")
    table_notes += common.absent_note(architectures, points, "mikami")
    table_notes += notes.method_notes(replace(selection, points=points))
    table_notes += notes.source_notes(selection, "mikami", with_published)
    return Table("Compact Luffa-256 cores", columns, common.sections_by_target(rows), table_notes)


def _ends_of_curve(row: Row, point: Point) -> list[Row]:
    """As in the paper, a standard-cell design has a row for each end of its curve."""
    if len(point.curve) < 2:
        return [row]
    ends = {
        "smallest": min(point.curve, key=lambda each: each.area),
        "fastest": max(point.curve, key=lambda each: each.mhz),
    }
    return [
        replace(
            common.with_cells(
                row,
                area=end.area,
                mhz=end.mhz,
                throughput_gbps=point.gbps_at(end.mhz),
                **{column.key: None for column in common.ENERGY if end != point.on_curve},
            ),
            marks=(Mark(label), *row.marks),
        )
        for label, end in ends.items()
    ]
