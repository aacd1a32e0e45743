"""Energy per bit against throughput, with a panel for each library."""

from collections.abc import Sequence

from sha3hw.records import Point
from sha3hw.report.names import preset_pairs, short_labels
from sha3hw.report.plots.area import MOST_LABELS, THROUGHPUT, target_title
from sha3hw.report.plots.chart import Axis, Chart, Dot, Panel, Path
from sha3hw.report.selection import by_target


def energy_against_throughput(points: Sequence[Point]) -> Chart:
    groups = by_target(point for point in points if point.energy_pj_per_bit)
    return Chart("energy", [_panel(group) for group in groups.values()])


def _panel(points: list[Point]) -> Panel:
    crowded = len(points) > MOST_LABELS
    labels = {} if crowded else short_labels(points)
    dots = {
        point.design: Dot(
            point.throughput_gbps or 0,
            point.energy_pj_per_bit or 0,
            point.algorithm,
            labels.get(point.design, ""),
            point.method == "MMH",
        )
        for point in points
    }
    twins = [
        Path([(dots[each.design].x, dots[each.design].y) for each in pair], pair[0].algorithm)
        for pair in preset_pairs(points)
    ]
    energy = Axis("Energy (pJ/bit)")
    return Panel(target_title(points), THROUGHPUT, energy, [*dots.values()], twins, keyed=crowded)
