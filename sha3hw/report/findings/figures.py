"""A figure of a core, with all the values that seeds and ways of counting area give it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Literal, NamedTuple

from sha3hw.records import Point, Run
from sha3hw.report.findings.evidence import Core

Counting = Literal["least", "occupied"]
COUNTINGS: tuple[Counting, ...] = ("least", "occupied")


class Spread(NamedTuple):
    """Over the seeds."""

    low: float
    middle: float
    high: float

    def over(self, other: "Spread") -> "Spread":
        """Its ends are those of the worst choice of seeds, one way and the other."""
        return Spread(self.low / other.high, self.middle / other.middle, self.high / other.low)


@dataclass(frozen=True)
class Figure:
    name: str
    quantity: str
    cores: tuple[Core, ...]
    spreads: Mapping[Counting, Spread] = field(default_factory=dict)
    """Empty if one of its cores lacks the figure."""

    @classmethod
    def published(cls, name: str, quantity: str, value: float) -> "Figure":
        return cls(name, quantity, (), dict.fromkeys(COUNTINGS, Spread(value, value, value)))

    @property
    def value(self) -> float | None:
        """As tables show it: the median, by least area."""
        return self.spreads["least"].middle if self.spreads else None

    def over(self, other: "Figure", name: str = "", quantity: str = "") -> "Figure":
        shared = [each for each in self.spreads if each in other.spreads]
        spreads = {each: self.spreads[each].over(other.spreads[each]) for each in shared}
        return Figure(name, quantity, self.cores + other.cores, spreads)


def _figure(
    core: Core, quantity: str, read: Callable[[Point, Run, float | None], float | None]
) -> Figure:
    if not (point := core.point):
        return Figure(core.label, quantity, (core,))
    spreads = {}
    for counting in COUNTINGS:
        areas = [run.occupied_area if counting == "occupied" else None for run in point.runs]
        found = (read(point, r, a or point.area) for r, a in zip(point.runs, areas, strict=True))
        if not (values := list(filter(None, found))):
            lack = f"no {quantity}" if point.runs else point.status
            return Figure(core.label, quantity, (replace(core, point=None, lack=lack),))
        spreads[counting] = Spread(min(values), median(values), max(values))
    return Figure(core.label, quantity, (core,), spreads)


def at_its_fastest(point: Point) -> Point:
    """For standard cells the fast end of the curve, as the papers synthesise for throughput."""
    if not (point.resources and (end := point.faster_end)):
        return point
    resources = point.resources.model_copy(update={"area": end.area, "ffs": None})
    run = point.runs[0].model_copy(update={"mhz": end.mhz, "limited_by": ""})
    return point.model_copy(update={"resources": resources, "runs": [run], "power": None})


def efficiency(core: Core) -> Figure:
    return _figure(core, "efficiency", lambda point, run, area: point.efficiency_at(run.mhz, area))


def throughput(core: Core) -> Figure:
    fastest = replace(core, point=core.point and at_its_fastest(core.point))
    return _figure(fastest, "throughput", lambda point, run, _: point.gbps_at(run.mhz))


def energy(core: Core) -> Figure:
    return _figure(core, "energy per bit", lambda point, *_: point.energy_pj_per_bit)


def smallest_area(core: Core) -> Figure:
    def read(point: Point, _: Run, area: float | None) -> float | None:
        return min((each.area for each in point.curve), default=area)

    return _figure(core, "area", read)


def values(figures: Mapping[str, Figure]) -> dict[str, float]:
    """Of those that were measured."""
    return {name: figure.value for name, figure in figures.items() if figure.value}
