"""The points of one or more results folders, merged and narrowed down."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from sha3hw.errors import InputError, did_you_mean
from sha3hw.records import Point, Results, read_results
from sha3hw.report.table import listed

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Groups in the order of their first member."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def by_target(points: Iterable[Point]) -> dict[str, list[Point]]:
    return grouped(points, lambda point: point.target.name)


@dataclass(frozen=True)
class Selection:
    points: list[Point]
    sweeps: list[Results]
    conflicts: int = 0  # points that two sweeps measured differently

    @classmethod
    def of(cls, *sweeps: Results) -> Self:
        """Of a point in several sweeps the last counts, unless it only lacks the frequency."""
        points: dict[tuple[str, str], Point] = {}
        conflicts = set()
        for point in (point for sweep in sweeps for point in sweep.current):
            earlier = points.get(point.key, point)
            if earlier.status == "ok" and point.status == "area-only":
                continue
            if earlier is not point and _figures(earlier) != _figures(point):
                conflicts.add(point.key)
            points[point.key] = point
        return cls(list(points.values()), list(sweeps), len(conflicts))

    @classmethod
    def read(cls, folders: Iterable[str | os.PathLike[str]]) -> Self:
        return cls.of(*map(read_results, folders))

    def only(self, hashes: Sequence[str] = (), targets: Sequence[str] = ()) -> Self:
        """Narrow down to these hashes (`luffa-256`, or `luffa` for every size) and targets."""
        points = _matching(self.points, targets, "target", lambda point: {point.target.name})
        points = _matching(points, hashes, "hash", lambda point: {point.hash, point.family})
        return replace(self, points=points)

    @property
    def pending(self) -> int:
        return sum(sweep.pending for sweep in self.sweeps)

    @property
    def tools(self) -> list[str]:
        versions = {(tool, version) for each in self.sweeps for tool, version in each.tools.items()}
        # A wheel's version string already names the tool.
        return [text if tool in text else f"{tool} {text}" for tool, text in sorted(versions)]


def _figures(point: Point) -> tuple[object, ...]:
    return point.status, point.area, point.mhz, point.bits_per_cycle


def _matching(
    points: list[Point], wanted: Sequence[str], what: str, names: Callable[[Point], set[str]]
) -> list[Point]:
    if not wanted:
        return points
    known = {name.lower() for point in points for name in names(point)}
    cleaned = [name.strip().lower() for name in wanted]
    for name in cleaned:
        if name not in known:
            raise InputError(
                f"these results have no {what} `{name}`, only "
                f"{listed(sorted(known), 20) or 'an empty list'}{did_you_mean(name, known)}"
            )
    return [point for point in points if any(name.lower() in cleaned for name in names(point))]
