"""Table I of Provelengios et al.: five approaches to one Keccak core."""

from dataclasses import replace

from sha3hw.report import notes, published
from sha3hw.report.selection import Selection
from sha3hw.report.styles import common
from sha3hw.report.table import Column, Table


def keccak_approaches(selection: Selection, with_published: bool = False) -> Table:
    papers = published.implementations("provelengios")
    names = {paper.design: paper.variant for paper in papers}
    points = [point for point in selection.points if point.preset.startswith("provelengios")]
    if not points:
        raise common.missing_inputs(
            "provelengios", "keccak-512:provelengios or its four variants", "provelengios"
        )
    rows = [
        common.with_cells(
            row,
            variant=names.get(point.design, point.design),
            by_output=point.throughput_gbps
            and point.throughput_gbps * point.digest_bits / point.block_bits / 1.024,
        )
        for row, point in zip(common.measured_rows(points), points, strict=True)
    ]
    if with_published:
        rows += [
            common.with_cells(common.published_row(paper), by_output=paper.printed_throughput)
            for paper in papers
        ]
    rows += map(common.published_row, selection.literature)
    columns = [
        Column("variant", "Architecture"),
        common.TARGET,
        *common.source_column(rows),
        *common.area_columns(rows),
        common.LUTS,
        common.FFS,
        common.DSPS,
        common.LATENCY,
        common.FREQUENCY,
        *common.BESIDE_FREQUENCY,
        Column("throughput_gbps", "By rate", "Gbit/s", 2),
        Column("by_output", "By output", "1,024 Mbit/s", 2),
    ]
    shown = [f"{name} is {design}" for design, name in names.items()]
    table_notes = [
        "Throughput by rate counts the message bits absorbed by each permutation. By output is the "
        "paper's own measure: the digest's bits for each permutation, in units of 1,024 Mbit/s.",
        f"{'; '.join(shown)}.",
        *common.absent_note(names, points, "provelengios"),
        *notes.method_notes(replace(selection, points=points)),
        *notes.source_notes(selection, "provelengios", with_published),
    ]
    title = f"Design approaches to Keccak{common.digest_size(replace(selection, points=points))}"
    return Table(title, columns, common.sections_by_target(rows), table_notes)
