"""Whether a stored point is what today's core, flow and settings would give."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from sha3hw.records import Options, Point
from sha3hw.sweep.config import Pair
from sha3hw.sweep.jobs import Outcome
from sha3hw.sweep.measure import NOT_ROUTED_YET, UNTIL_SYNTH, options_for
from sha3hw.sweep.planner import Planner
from sha3hw.sweep.settings import Settings


class Origin(NamedTuple):
    """All that a point's figures depend on, but the tools' versions."""

    core: str
    flow: str
    options: Options

    @classmethod
    def of(cls, point: Point) -> Self:
        return cls(point.design_fingerprint, point.flow_fingerprint, point.options)


_CHANGED = ("the core has changed", "the flow has changed", "the config's settings have changed")


def why_stale(
    point: Point, pair: Pair, circuit: Outcome, planner: Planner, settings: Settings
) -> Iterator[str]:
    """`circuit` is the outcome of elaborating the design today."""
    if not circuit.ok:
        yield f"the core does not elaborate ({circuit.reason})"
        return
    target = pair.target
    today = Origin(circuit.value, planner.flow_fingerprint(target), options_for(settings, target))
    for then, now, reason in zip(Origin.of(point), today, _CHANGED, strict=True):
        if then != now:
            yield reason
    if point.reason in (NOT_ROUTED_YET, UNTIL_SYNTH) and settings.until == "route":
        yield "it was not routed"
