"""Which candidates promise most: the expected gain of each, over the draws of a belief."""

from collections.abc import Collection, Sequence

import numpy as np

from sha3hw import flow
from sha3hw.records import Point
from sha3hw.records.constraints import Figures
from sha3hw.report.pick import Needs
from sha3hw.targets import USABLE_SHARE

LEAST_GAIN = 0.0002
"""As a share of the best merit, or of the front's hypervolume. Less is not worth a route."""
_NEARNESS = 0.002
"""What it gains to come nearer to constraints that nothing meets, for each factor of e."""
_THRIFT = 0.02
"""Of designs that are alike by the goal, this power of the area favours the smaller."""
_HASTE = 0.5
"""Gains are divided by this power of the area: a small design teaches as much, and sooner."""
_EFFICIENCY_ON_A_FRONT = 0.5
_DOUBT, _DOUBTFUL_FROM = 0.7, 0.7
_MARGIN = 0.1
"""How far the reference point lies beyond the front's ends, which so count for something."""


class Prospects:
    def __init__(
        self,
        draws: Figures,
        needs: Needs,
        target: flow.Target,
        front: bool,
        routed: Collection[Point],
    ) -> None:
        areas = draws.area.mean(axis=1)
        self._routable = _chance_to_route(areas, routed)
        self._quickness = (areas.min() / areas) ** _HASTE
        excesses = [limit.excess for limit in needs.limits(draws)]
        for count, capacity in ((draws.luts, target.luts), (draws.ffs, target.ffs)):
            excesses += [count / (USABLE_SHARE * capacity)] if capacity else []
        distance = np.zeros_like(draws.area)
        for excess in excesses:
            distance += np.log(np.maximum(excess, 1))
        meets = distance < 1e-6

        merit = meets / (draws.cost(needs.goal) * draws.area**_THRIFT)
        best = merit.max(axis=0)
        merit /= np.median(best[best > 0]) if best.any() else 1
        self._value = merit * (_EFFICIENCY_ON_A_FRONT if front else 1) - _NEARNESS * distance
        self._plane = _Plane(draws, meets) if front and meets.any() else None

    def best(self, had: Sequence[int], allowed: Sequence[int], count: int) -> list[int]:
        """Up to `count` of the `allowed`, each the best addition to `had` and those before it."""
        chosen, left = list(had), np.array(allowed, int)
        while len(left) and len(chosen) < len(had) + count:
            # Rounded, so that the order of a sum cannot decide; the first of equals is taken.
            gains = (self._routable[left] * self._gains(chosen, left)).round(6)
            if gains.max() < LEAST_GAIN and chosen:
                break
            worth = (gains * self._quickness[left]).round(9)
            chosen.append(int(left[np.argmax(worth * (gains >= min(LEAST_GAIN, gains.max())))]))
            left = left[(gains >= LEAST_GAIN) & (left != chosen[-1])]
        return chosen[len(had) :]

    def _gains(self, had: list[int], places: np.ndarray) -> np.ndarray:
        so_far = self._value[had].max(axis=0) if had else min(0, self._value.min())
        gains = np.maximum(self._value[places] - so_far, 0).mean(axis=1, dtype=float)
        return gains + self._plane.gains(had, places) if self._plane else gains


def _chance_to_route(areas: np.ndarray, routed: Collection[Point]) -> np.ndarray:
    """A design that did not route casts doubt on all of about its size, and on larger ones."""
    chance = np.ones(len(areas))
    for point in routed:
        if point.area and point.status in ("unroutable", "timeout"):
            chance *= 1 - _DOUBT / (1 + (_DOUBTFUL_FROM * point.area / areas) ** 8)
    proven = max((point.area or 0 for point in routed if point.runs), default=0)
    return np.where(areas <= proven, 1, chance)


class _Plane:
    """Area and throughput on log axes, scaled so that the likely front spans the unit square."""

    def __init__(self, draws: Figures, meets: np.ndarray) -> None:
        x, y = np.log(draws.area), np.log(draws.gbps)
        chance = meets.mean(axis=1)
        likely = chance >= chance.max() / 2
        xs, ys = x[likely].mean(axis=1), y[likely].mean(axis=1)
        smallest, fastest = xs.argmin(), ys.argmax()
        width, height = max(xs[fastest] - xs[smallest], 0.3), max(ys[fastest] - ys[smallest], 0.3)
        self._x = np.minimum((x - xs[smallest]) / width / (1 + _MARGIN), 1)
        self._y = meets * np.maximum(1 + (y - ys[fastest]) / height / (1 + _MARGIN), 0)

    def gains(self, had: list[int], places: np.ndarray) -> np.ndarray:
        """The mean of the area that each would add under the front's staircase."""
        order = np.argsort(self._x[had], axis=0)
        edges = np.take_along_axis(self._x[had], order, 0)
        steps = np.maximum.accumulate(np.take_along_axis(self._y[had], order, 0))
        x, y = self._x[places], self._y[places]
        added = np.zeros_like(x)
        for left, right, step in zip([-np.inf, *edges], [*edges, 1], [0, *steps], strict=True):
            added += np.maximum(right - np.maximum(x, left), 0) * np.maximum(y - step, 0)
        return added.mean(axis=1, dtype=float)
