"""Figures relative to SHA-2's, averaged over device families as Rogawski et al. do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from sha3hw.records import Point
from sha3hw.report.names import candidate
from sha3hw.report.notes import is_standard_cells
from sha3hw.report.selection import grouped

Metric = Callable[[Point], float | None]


@dataclass(frozen=True)
class Pair:
    point: Point
    sha2: Point

    def ratio(self, metric: Metric) -> float:
        return (metric(self.point) or 0) / (metric(self.sha2) or 1)


def _like_for_like(point: Point) -> tuple[object, ...]:
    return point.target.name, point.digest_bits, point.parameters.get("interface", "block")


def against_sha2(points: Sequence[Point]) -> dict[str, list[Pair]]:
    """For each design its points, each with SHA-2 of the same size, interface and target.

    The baseline is a single-message core, of the same preset if there is one.
    """
    measured = [point for point in points if point.efficiency]
    baselines = grouped(
        (
            point
            for point in sorted(measured, key=lambda point: len(point.design))
            if candidate(point.hash) == "sha2" and point.method == "SMH" and not point.external
        ),
        _like_for_like,
    )
    pairs = [
        Pair(point, next((each for each in choices if each.preset == point.preset), choices[0]))
        for point in measured
        if (choices := baselines.get(_like_for_like(point)))
    ]
    return grouped(pairs, lambda pair: pair.point.design)


def in_mean(pairs: Sequence[Pair]) -> Sequence[Pair]:
    """Standard cells count only for a design that is on no FPGA."""
    return [pair for pair in pairs if not is_standard_cells(pair.point.target)] or pairs


def overall(pairs: Sequence[Pair], metric: Metric) -> float:
    """The geometric mean, each family counting once."""
    families = grouped(in_mean(pairs), lambda pair: pair.point.target.family)
    return geometric_mean(
        [geometric_mean([pair.ratio(metric) for pair in group]) for group in families.values()]
    )


def overall_efficiency(pairs: Sequence[Pair]) -> float:
    return overall(pairs, lambda point: point.efficiency)
