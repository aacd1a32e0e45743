"""Columns and rows that several styles share. Cells are keyed as the columns of results.csv."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sha3hw.errors import InputError
from sha3hw.records import Point, row
from sha3hw.records.rows import Value
from sha3hw.report import notes, published
from sha3hw.report.names import hash_labels, is_plain
from sha3hw.report.published import Reported
from sha3hw.report.selection import Selection, grouped
from sha3hw.report.table import Column, Row, listed

ALGORITHM = Column("algorithm", "Algorithm")
DESIGN = Column("design", "Design", code=True)
SOURCE = Column("source", "Source")
TARGET = Column("target", "Target")
FREQUENCY = Column("mhz", "Frequency", "MHz", 1)
BESIDE_FREQUENCY = [
    Column("seed_range", "Over seeds", "MHz", 1, optional=True),
    Column("mhz_estimate", "Estimate only", "MHz", 0, optional=True),
    Column("logic_levels", "Logic levels", "", 0, optional=True),
]
LATENCY = Column("latency_cycles", "Latency", "cycles", 0)
THROUGHPUT = Column("throughput_gbps", "Throughput", "Gbit/s", 2)
LUTS = Column("luts", "LUTs", "", 0, optional=True)
FFS = Column("ffs", "FFs", "", 0, optional=True)
DSPS = Column("dsps", "DSPs", "", 0, optional=True)
BRAMS = Column("brams", "Block RAMs", "", 0, optional=True)
ENERGY = [
    Column("power_mw", "Power", "mW", 1, optional=True),
    Column("energy_pj_per_bit", "Energy", "pJ/bit", 1, optional=True),
]
DEFAULTS = [
    Column("default_mhz", "Unsearched", "MHz", 1, optional=True),
    Column("default_area", "Unsearched", "area", 0, optional=True),
]


def measured_rows(points: Sequence[Point]) -> list[Row]:
    algorithms = hash_labels(points)
    return [
        Row(
            row(point)
            | {
                "algorithm": algorithms[point.hash],
                "source": "measured",
                "family": point.target.family,
                "seed_range": _seed_range(point),
            }
            | ({"logic_levels": None} if point.runs else {}),
            notes.marks(point),
        )
        for point in points
    ]


def _seed_range(point: Point) -> str | None:
    return f"{point.mhz_worst:.1f}–{point.mhz_best:.1f}" if len(point.runs) > 1 else None


def published_row(paper: Reported) -> Row:
    cells: dict[str, Value] = {
        **paper.model_dump(exclude={"source"}),
        "source": paper.source.authors,
        "variant": paper.variant or paper.algorithm,
        "target": paper.device,
        "method": paper.method,
        "cycles_per_block": paper.cycles_per_block,
        "throughput_gbps": paper.throughput_gbps,
        "efficiency": paper.efficiency,
    }
    return Row(cells, published=True, cite=paper.source.key)


def published_rows(selection: Selection, paper: str, with_published: bool) -> list[Row]:
    """The style's own paper, if it is asked for, and then the user's literature."""
    own = published.implementations(paper) if with_published else []
    return [published_row(row) for row in (*own, *selection.literature)]


def with_cells(base: Row, /, **cells: Value) -> Row:
    return replace(base, cells=base.cells | cells)


def figure(base: Row, key: str) -> float | None:
    value = base.cells.get(key)
    return value if isinstance(value, int | float) else None


def sections_by_target(rows: Iterable[Row]) -> list[list[Row]]:
    """A section for each target; a paper's follows ours for the same family, or comes last."""
    sections = list(grouped(rows, lambda each: (each.published, each.cells["target"])).values())
    place = {
        section[0].cells["family"]: index
        for index, section in enumerate(sections)
        if not section[0].published
    }
    ordered = sorted(
        enumerate(sections),
        key=lambda item: (
            place.get(item[1][0].cells.get("family"), len(sections))
            if item[1][0].published
            else item[0]
        ),
    )
    return [section for _, section in ordered]


def shared_unit(rows: Sequence[Row]) -> str | None:
    units = {each.cells["area_unit"] for each in rows} - {""}
    return str(units.pop()) if len(units) == 1 else None


def area_columns(rows: Sequence[Row]) -> list[Column]:
    unit = shared_unit(rows) or ""
    areas = [Column("area", "Area", unit, 0), Column("occupied_area", "Occupied", unit, 0, True)]
    return areas if unit else [*areas, Column("area_unit", "Unit")]


def efficiency_column(rows: Sequence[Row]) -> Column:
    unit = notes.one_unit(shared_unit(rows) or "unit")
    return Column("efficiency", "Efficiency", f"Mbit/s/{unit}", 2)


def source_column(rows: Sequence[Row]) -> list[Column]:
    return [SOURCE] if any(each.published for each in rows) else []


def needs_design_column(points: Sequence[Point]) -> bool:
    return not all(map(is_plain, points))


def design_column(points: Sequence[Point]) -> Column:
    """The designs' names. If they differ only in the hash, print can do without them."""
    suffixes = {point.design.removeprefix(point.hash) for point in points}
    algorithms = {(point.algorithm, point.digest_bits) for point in points}
    hashes = list(dict.fromkeys(point.hash for point in points))
    if len(suffixes) != 1 or len(algorithms) < len(hashes) or any(p.external for p in points):
        return DESIGN
    note = f"The designs are HASH{suffixes.pop()}, where HASH is {listed(hashes, 40)}."
    return replace(DESIGN, instead=note) if len(hashes) > 1 else DESIGN


def digest_size(selection: Selection) -> str:
    """Words for a title, if every point has the same digest size. Literature states none."""
    sizes = set() if selection.literature else {point.digest_bits for point in selection.points}
    return f" for {sizes.pop()}-bit digests" if len(sizes) == 1 and 0 not in sizes else ""


def supplied_by(config: str) -> str:
    return f"configs/{config}.yaml supplies them: run `sha3hw sweep {config}`"


def missing_inputs(style: str, what: str, config: str) -> InputError:
    return InputError(
        f"style `{style}` needs {what}, and these results have none; {supplied_by(config)}"
    )


def absent_note(designs: Iterable[str], points: Sequence[Point], config: str) -> list[str]:
    present = {point.design for point in points}
    absent = [design for design in designs if design not in present]
    return [f"Not in these results: {listed(absent)}; {supplied_by(config)}."] if absent else []
