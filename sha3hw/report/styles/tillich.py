"""Table 1 of Tillich et al."""

from sha3hw.report import notes
from sha3hw.report.selection import Selection
from sha3hw.report.styles import common
from sha3hw.report.table import Column, Table


def high_speed_results(selection: Selection, with_published: bool = False) -> Table:
    points = selection.points
    rows = common.measured_rows(points)
    for row, point in zip(rows, points, strict=True):
        if fastest := point.faster_end:
            row.cells.update(fastest_area=fastest.area, fastest_gbps=point.gbps_at(fastest.mhz))
    traced = any("fastest_area" in row.cells for row in rows)
    rows += [
        common.with_cells(row, algorithm=row.cells["variant"])
        for row in common.published_rows(selection, "tillich", with_published)
    ]
    several_messages = any(point.messages_in_flight > 1 for point in points)
    columns = [
        common.ALGORITHM,
        common.design_column(points),
        common.TARGET,
        *common.source_column(rows),
        Column("block_bits", "Block", "bits", 0),
        common.LATENCY,
        *([Column("messages_in_flight", "Messages", "", 0)] if several_messages else []),
        *common.area_columns(rows),
        common.FREQUENCY,
        *common.BESIDE_FREQUENCY,
        common.THROUGHPUT,
        *common.ENERGY,
        Column("fastest_area", "Fastest", "GE", 0, optional=True),
        Column("fastest_gbps", "Fastest", "Gbit/s", 2, optional=True),
    ]
    table_notes = [notes.THROUGHPUT]
    if traced:
        table_notes.append(
            "Fastest is the end of the design's curve, where a tighter timing goal won."
        )
    if not any(notes.is_standard_cells(point.target) for point in points):
        table_notes.append(
            f"Tillich et al. compare standard-cell results; {common.supplied_by('tillich')}."
        )
    table_notes += notes.method_notes(selection)
    table_notes += notes.source_notes(selection, "tillich", with_published)
    title = f"Area, frequency and peak throughput{common.digest_size(selection)}"
    return Table(title, columns, common.sections_by_target(rows), table_notes)
