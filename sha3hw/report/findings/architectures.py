"""What Akin et al. assert about depths, unrolling and replication without building them."""

from collections.abc import Sequence

from sha3hw.records import Point
from sha3hw.report import published
from sha3hw.report.findings.claim import MAIN_TARGET, Evidence, Finding, Topic
from sha3hw.report.findings.six_cores import PAPER_DEVICE, one_of_three
from sha3hw.report.names import settings
from sha3hw.report.selection import grouped
from sha3hw.report.styles import common
from sha3hw.report.table import Column, Row, Table, number

NEAR_BEST = 0.05
FLAT = 0.15
FEWEST_DEPTHS = 3
SCALING_KEYS = ("stages", "unroll", "copies", "messages")


def _count(point: Point, key: str) -> int:
    value = point.parameters.get(key, 1)
    return value if isinstance(value, int) else 1


def _efficiency(point: Point) -> float:
    return point.efficiency or 0


def _is_one_round_loop(point: Point) -> bool:
    single = all(_count(point, key) == 1 for key in ("unroll", "copies", "fold"))
    return single and point.preset in ("smh", "mmh") and "interface" not in settings(point)


def best_depths(evidence: Evidence) -> Topic:
    loops = filter(_is_one_round_loop, evidence.timed("mmh", "pipelining"))
    by_algorithm = grouped(loops, lambda point: one_of_three(point.hash))
    findings, sections = [], []
    for paper in published.implementations("akin"):
        if (paper.device, paper.method) != (PAPER_DEVICE, "MMH"):
            continue
        depth = paper.messages_in_flight
        points = sorted(by_algorithm.get(paper.algorithm, []), key=_efficiency)
        at_depth = {_count(point, "stages"): _efficiency(point) for point in points}
        enough = depth in at_depth and len(at_depth) >= FEWEST_DEPTHS
        best = max(at_depth, key=at_depth.__getitem__, default=depth)
        measured = f"{number(at_depth[depth])} Mbit/s per slice at {depth} stages" if enough else ""
        if enough and best != depth:
            measured += f", and {number(at_depth[best])} at {best}"
        absent = [] if enough else [f"{paper.algorithm} at {depth} stages and two other depths"]
        findings.append(
            Finding(
                f"{depth} stages are the best depth for {paper.algorithm}",
                f"{number(paper.efficiency)} Mbit/s per slice; no other pipeline was built",
                f"no other depth is more than {NEAR_BEST:.0%} more efficient on {MAIN_TARGET}",
                measured,
                at_depth[best] <= at_depth[depth] * (1 + NEAR_BEST) if enough else None,
                evidence.gap("pipelining", absent),
            )
        )
        points.sort(key=lambda point: _count(point, "stages"))
        sections.append([_row(point) for point in points])
    table = Table("Efficiency by depth", _columns(Column("stages", "Stages", "", 0)), sections)
    return Topic("Pipeline depths", "Akin", findings, [table])


def _row(point: Point) -> Row:
    return common.with_cells(common.measured_rows([point])[0], stages=_count(point, "stages"))


def _columns(*extra: Column) -> list[Column]:
    return [
        common.DESIGN,
        *extra,
        common.FREQUENCY,
        Column("area", "Area", "slices", 0),
        common.THROUGHPUT,
        Column("efficiency", "Efficiency", "Mbit/s/slice", 2),
    ]


def copies_and_unrolling(evidence: Evidence) -> Topic:
    points = evidence.timed("mmh", "pipelining", "replication")
    findings, sections = [], []
    for key, claim, how in (
        ("copies", "Replication", "each design with copies"),
        ("unroll", "Unrolling", "each unrolled design with the same stages per round"),
    ):
        pairs = [(point, base) for point in points if (base := _base(point, key, points))]
        ratios = [_efficiency(point) / _efficiency(base) for point, base in pairs]
        findings.append(
            Finding(
                f"{claim} leaves efficiency flat",
                "argued from its throughput equation, so a ratio of about 1; not built",
                f"{how} is within {FLAT:.0%} of the efficiency of the one that it multiplies",
                f"ratios from {min(ratios):.2f} to {max(ratios):.2f}" if ratios else "",
                all(abs(ratio - 1) <= FLAT for ratio in ratios) if ratios else None,
                evidence.gap("replication", [] if ratios else [f"a design with and without {key}"]),
            )
        )
        sections.append(
            [
                common.with_cells(_row(point), base=base.design, ratio=ratio)
                for (point, base), ratio in zip(pairs, ratios, strict=True)
            ]
        )
    columns = [*_columns(Column("base", "Multiplies", code=True)), Column("ratio", "Ratio", "", 2)]
    table = Table(f"Copies and unrolled rounds on {MAIN_TARGET}", columns, sections)
    return Topic("Unrolling and replication", "Akin", findings, [table])


def _base(point: Point, key: str, points: Sequence[Point]) -> Point | None:
    """The design that `point` multiplies by `key`: with the same preset, if that was measured."""
    factor = _count(point, key)
    if factor == 1:
        return None
    wanted: dict[str, float] = {
        name: _count(point, name) for name in ("stages", "unroll", "copies")
    }
    wanted[key] = 1
    if key == "unroll":
        wanted["stages"] /= factor
    matches = [
        other
        for other in points
        if other.hash == point.hash
        and _other_settings(other) == _other_settings(point)
        and all(_count(other, name) == value for name, value in wanted.items())
    ]
    return min(matches, key=lambda other: other.preset != point.preset, default=None)


def _other_settings(point: Point) -> dict[str, str]:
    return {key: value for key, value in settings(point).items() if key not in SCALING_KEYS}
