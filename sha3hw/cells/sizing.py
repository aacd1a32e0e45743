"""Gives each cell the size that is cheapest in area and delay together, at today's prices."""

import numpy as np

from sha3hw.cells.graph import Graph
from sha3hw.cells.kinds import Floats, Ints
from sha3hw.cells.prices import SLEW_TO_DELAY, Prices, Shares, Slacks
from sha3hw.cells.timing import NEVER, Timed, look_up
from sha3hw.pnr.compiling import compiled

OVERLOAD = 1e9
"""The price of a pF beyond the library's limit."""


def resize(graph: Graph, timed: Timed, shares: Shares, prices: Prices, slacks: Slacks) -> None:
    kinds = graph.kinds.arrays
    _resize(
        *(kinds.tables, kinds.arc, kinds.area, kinds.capacitance, kinds.most_load, kinds.sizes),
        *(graph.kind, graph.inputs, timed.load, timed.arrival, timed.slew, shares.arcs),
        *(prices.delay, prices.slew, prices.load, *slacks),
    )


@compiled
def _resize(
    tables: Floats,
    arcs: Ints,
    area: Floats,
    capacitance: Floats,
    most_load: Floats,
    sizes: Ints,
    kind: Ints,
    inputs: Ints,
    load: Floats,
    arrival: Floats,
    slew: Floats,
    shares: Floats,
    delay_price: Floats,
    slew_price: Floats,
    load_price: Floats,
    slack: Floats,
    pin_slack: Floats,
    resistance: Floats,
) -> None:
    """From the paths' ends to their starts, so that a cell sees its true load and slack."""
    width = inputs.shape[1]
    left = np.full(len(kind), -NEVER)
    for node in range(len(kind) - 1, -1, -1):
        old = best = kind[node]
        room = slack[node] if left[node] == -NEVER else left[node]
        least, lost, allowed = np.inf, 0.0, np.inf
        for choice in range(-1, sizes.shape[1] if sizes[old, 1] >= 0 else -1):
            size = old if choice < 0 else sizes[old, choice]
            if size < 0:
                break
            excess = max(load[node, 0], load[node, 1]) - most_load[size]
            cost = area[size] + OVERLOAD * max(0.0, excess)
            for pin in range(width):
                mean = (capacitance[size, pin, 0] + capacitance[size, pin, 1]) / 2
                cost += mean * load_price[inputs[node, pin]]
            if cost >= least or (size == old and choice >= 0):
                continue
            loss = NEVER
            for edge in range(2):
                slowest, latest = 0.0, NEVER
                for way in range(2 * width):
                    pin, cause = way >> 1, way & 1
                    arc, source = arcs[size, pin, cause, edge], inputs[node, pin]
                    if arc >= 0:
                        found = look_up(tables, arc, slew[source, cause], load[node, edge])
                        cost += delay_price[node, edge] * shares[node, pin, cause, edge] * found[0]
                        heavier = capacitance[size, pin, cause] - capacitance[old, pin, cause]
                        start = arrival[source, cause] + heavier * resistance[source]
                        slowest, latest = max(slowest, found[1]), max(latest, start + found[0])
                cost += slew_price[node, edge] * slowest
                blunter = SLEW_TO_DELAY * (slowest - slew[node, edge])
                loss = max(loss, latest - arrival[node, edge] + blunter)
            if cost < least and loss <= allowed:
                best, least, lost = size, cost, loss
            if choice < 0 and excess <= 0:
                allowed = max(room, loss)
        kind[node] = best
        used = slack[node] - room + lost
        slack[node] -= used
        for pin in range(width):
            source = inputs[node, pin]
            pin_slack[node, pin] -= used
            left[source] = min(left[source], pin_slack[node, pin])
            for edge in range(2):
                load[source, edge] += capacitance[best, pin, edge] - capacitance[old, pin, edge]
