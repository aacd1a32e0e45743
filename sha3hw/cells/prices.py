"""Lagrangian relaxation: delay has a price in area, highest on the paths that stay late."""

from typing import NamedTuple

import numpy as np

from sha3hw.cells.graph import Graph
from sha3hw.cells.kinds import Floats, Ints, Role
from sha3hw.cells.timing import NEVER, Timed, look_up
from sha3hw.pnr.compiling import compiled

SLEW_TO_DELAY = 0.3
"""About what the next gate loses for each ns of slew."""
LEAST_SHARE = 1e-3
"""A path that has long been early must be able to win its price back in a few rounds."""


class Prices(NamedTuple):
    """The area that is worth paying to save one ns, or one pF."""

    delay: Floats  # [node, edge]
    slew: Floats  # [node, edge]
    load: Floats  # [node]
    pin_delay: Floats  # [node, pin, edge]: the part of its source's `delay` that a pin brings
    pin_slew: Floats


class Slacks(NamedTuple):
    """Prices lag behind. These keep a change from making an early path the latest."""

    node: Floats
    pin: Floats  # [node, pin]
    resistance: Floats  # [node]: ns for each further pF


class Shares(NamedTuple):
    """How the price of delay divides. This is all that one round hands to the next."""

    ends: Floats  # [node, edge]: among the ends of paths
    arcs: Floats  # [node, pin, input edge, output edge]: among the ways into a node

    @classmethod
    def even(cls, graph: Graph) -> "Shares":
        return cls(np.ones((len(graph), 2)), np.ones((*graph.inputs.shape, 2, 2)))

    def reordered(self, order: Ints) -> "Shares":
        """Nodes that were added lie beyond the old ones."""
        known = np.minimum(order, len(self.ends) - 1)
        arcs = self.arcs[known]
        arcs[order >= len(self.ends)] = 1
        return Shares(self.ends[known], arcs)


def set_prices(
    graph: Graph, timed: Timed, shares: Shares, worth: float, step: float, goal_ns: float
) -> tuple[Prices, Slacks]:
    """`worth` is the price of the whole period, and `step` how fast shares move to late paths."""
    (count, width), kinds = graph.inputs.shape, graph.kinds.arrays
    rate, ends = step / timed.period, graph.role >= Role.CHECK
    share = shares.ends[ends] * np.exp(rate * (timed.arrival[ends] - timed.period))
    shares.ends[ends] = np.maximum(share / share.sum(), LEAST_SHARE / share.size)
    edges, pins = np.zeros((2, count, 2)), np.zeros((2, count, width, 2))
    prices = Prices(edges[0], edges[1], np.zeros(count), pins[0], pins[1])
    prices.delay[ends] = worth * shares.ends[ends]
    slack, pin_slack = np.full((count, 2), -NEVER), np.full((count, width), -NEVER)
    slack[ends] = goal_ns - timed.arrival[ends]
    resistance = np.zeros(count)
    _pass_back(
        *(kinds.tables, kinds.arc, graph.kind, graph.inputs, timed.load, timed.arrival, timed.slew),
        *(shares.arcs, rate, *prices, slack, pin_slack, resistance),
    )
    return prices, Slacks(slack.min(axis=1), pin_slack, resistance)


@compiled
def _pass_back(
    tables: Floats,
    arcs: Ints,
    kind: Ints,
    inputs: Ints,
    load: Floats,
    arrival: Floats,
    slew: Floats,
    shares: Floats,
    rate: float,
    delay_price: Floats,
    slew_price: Floats,
    load_price: Floats,
    pin_delay: Floats,
    pin_slew: Floats,
    slack: Floats,
    pin_slack: Floats,
    resistance: Floats,
) -> None:
    ways = 2 * inputs.shape[1]
    found = np.empty((ways, 6))
    for node in range(len(kind) - 1, -1, -1):
        for edge in range(2):
            total, latest = 1e-30, NEVER
            for way in range(ways):
                pin, cause = way >> 1, way & 1
                arc, source = arcs[kind[node], pin, cause, edge], inputs[node, pin]
                if arc >= 0:
                    values = look_up(tables, arc, slew[source, cause], load[node, edge])
                    for column in range(6):
                        found[way, column] = values[column]
                    latest = max(latest, arrival[source, cause] + values[0])
            for way in range(ways):
                pin, cause = way >> 1, way & 1
                if arcs[kind[node], pin, cause, edge] >= 0:
                    source = inputs[node, pin]
                    early = latest - arrival[source, cause] - found[way, 0]
                    share = max(shares[node, pin, cause, edge], LEAST_SHARE)
                    shares[node, pin, cause, edge] = share * np.exp(-min(rate * early, 30.0))
                    total += shares[node, pin, cause, edge]
                    pin_slack[node, pin] = min(pin_slack[node, pin], slack[node, edge] + early)
                    slack[source, cause] = min(slack[source, cause], slack[node, edge] + early)
            slew_worth = slew_price[node, edge]
            for way in range(ways):
                pin, cause = way >> 1, way & 1
                if arcs[kind[node], pin, cause, edge] >= 0:
                    shares[node, pin, cause, edge] /= total
                    worth = delay_price[node, edge] * shares[node, pin, cause, edge]
                    sets_slew = slew_worth if found[way, 1] >= slew[node, edge] - 1e-12 else 0.0
                    slew_worth -= sets_slew
                    steepness = worth * found[way, 2] + sets_slew * found[way, 3]
                    pin_delay[node, pin, cause] += worth
                    pin_slew[node, pin, cause] += steepness
                    delay_price[inputs[node, pin], cause] += worth
                    slew_price[inputs[node, pin], cause] += steepness
                    load_price[node] += worth * found[way, 4] + sets_slew * found[way, 5]
                    slope = found[way, 4] + SLEW_TO_DELAY * found[way, 5]
                    resistance[node] = max(resistance[node], slope)
