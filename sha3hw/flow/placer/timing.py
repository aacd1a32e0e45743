"""Static timing analysis on estimated wires, and the weights that it puts on connections.

Delays are in nanoseconds at speed grade 8. The other grades are slower in about the same
proportion everywhere, which changes no decision.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from .clusters import NONE
from .device import Floats, Ints
from .netlist import CLOCK_PORTS, FLIP_FLOP, LUT, RAM_WRITE, Cell
from .problem import Problem

CLOCK_TO_OUTPUT = 0.395
SETUP = {"DI": 0.118, "LSR": 0.05, "WRE": 0.05, "CE": -0.1}
"""Less the time by which a control input is reached sooner than a LUT's."""
WIRE_PER_TILE = 0.04
FAN_OUT_PER_DOUBLING = 0.01

ROUTER_NOISE = 0.2
"""Paths within about this much of the longest may turn out to be the longest."""
MEMORY = 0.95
HEAVIEST = 30.0
"""The most that a connection may weigh, in ordinary nets."""


def wire_delay(across: Floats, down: Floats) -> Floats:
    """The first tiles cost most, since they mean leaving a switch box and entering another."""
    across, down = np.abs(across), np.abs(down)
    length = across + down
    turn = np.minimum(np.minimum(across, down), 1)
    leave = 0.1 * np.minimum(length, 1) + 0.04 * np.minimum(length, 4)
    return 0.4 + leave + 0.04 * turn + WIRE_PER_TILE * length


def _paths_through(cell: Cell) -> Iterator[tuple[str, int, float]]:
    """Input port, output net (NONE for a register) and delay."""
    for port in cell.inputs:
        if port in CLOCK_PORTS:
            continue
        if cell.kind in (FLIP_FLOP, RAM_WRITE) or port == "WRE":
            yield port, NONE, SETUP.get(port, 0.0)
        elif cell.kind == LUT:
            for output, net in cell.outputs.items():
                delays = _LUT_DELAYS.get(output, {})
                if port in delays:
                    yield port, net, delays[port]


_LUT_DELAYS = {
    "F": {**dict.fromkeys("ABCD", 0.18), "FCI": 0.31},
    "FCO": {**dict.fromkeys("ABCD", 0.355), "FCI": 0.028},
    "OFX": {**dict.fromkeys("ABCD", 0.306), "F1": 0.126, "FXA": 0.18, "FXB": 0.18, "M": 0.193},
}


class Timing:
    """A graph whose nodes are nets, with one more node in which all paths end."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        cells = problem.netlist.cells
        self._end = len(problem.net_point)
        number = {connection: index for index, connection in enumerate(problem.connections)}
        edges = [
            (cell.inputs[port], self._end if net == NONE else net, number.get((i, port), NONE), ns)
            for i, cell in enumerate(cells)
            for port, net, ns in _paths_through(cell)
            if cell.inputs[port] in problem.netlist.driver
        ]
        table = np.array(edges).reshape(-1, 4)
        level = _levels(table[:, 0].astype(np.intp), table[:, 1].astype(np.intp), self._end)
        order = np.argsort(level, kind="stable")
        order = order[level[order] != NONE]
        self._tail, self._head, self._connection = table[order, :3].T.astype(np.intp, order="C")
        self._cell_delay = table[order, 3]
        self._routed = np.flatnonzero(self._connection != NONE)
        bounds = [0, *(np.flatnonzero(np.diff(level[order])) + 1).tolist(), len(order)]
        self._levels = list(map(slice, bounds[:-1], bounds[1:]))
        self._starts = [net for c in cells if c.kind == FLIP_FLOP for net in c.outputs.values()]
        self._share = np.zeros(len(problem.net))

    def _delays(self, points: Floats) -> Floats:
        problem = self._problem
        span = points.take(problem.source, axis=1) - points.take(problem.sink, axis=1)
        fan_out = np.bincount(problem.net)[problem.net]
        wire = wire_delay(span[0], span[1]) + FAN_OUT_PER_DOUBLING * np.log2(fan_out)
        routed = self._connection[self._routed]
        self._tail[self._routed] = problem.net[routed]
        delays = self._cell_delay.copy()
        delays[self._routed] += wire[routed]
        return delays

    def _longest(self, delays: Floats) -> float:
        arrival = np.full(self._end + 1, -np.inf)
        arrival[self._starts] = CLOCK_TO_OUTPUT
        for level in self._levels:
            np.maximum.at(arrival, self._head[level], arrival[self._tail[level]] + delays[level])
        return max(float(arrival[self._end]), 0.0)

    def period(self, points: Floats) -> float:
        """The longest path from a register to a register; zero if there is none."""
        return self._longest(self._delays(points))

    @np.errstate(over="ignore", invalid="ignore")
    def criticality(self, points: Floats) -> Floats:
        """For each connection, the share of all paths that use it, long paths counting most.

        A path counts exp(delay / spread), so this is the gradient of a soft maximum over all
        paths, and two sweeps give it. Earlier answers fade slowly, or a path that has been
        shortened would be let go at once.
        """
        delays = self._delays(points)
        period = self._longest(delays)
        if period:
            gain = np.exp(delays / max(ROUTER_NOISE, period / 200))
            before, after = np.zeros((2, self._end + 1))
            before[self._starts] = after[self._end] = 1.0
            for level in self._levels:
                np.add.at(before, self._head[level], before[self._tail[level]] * gain[level])
            for level in reversed(self._levels):
                np.add.at(after, self._tail[level], after[self._head[level]] * gain[level])
            share = before[self._tail] * gain * after[self._head] / before[self._end]
            # Hundreds of adders in a row have more paths than a float can count: no weights then.
            share[~np.isfinite(share)] = 0
            routed = self._routed
            now = np.bincount(self._connection[routed], share[routed], len(self._share))
            self._share = MEMORY * self._share + (1 - MEMORY) * now
        return self._share

    def weights(self, points: Floats, worth: float) -> Floats:
        """A weight per tile for each connection, such that the weighted lengths sum to `worth`."""
        share = self.criticality(points)
        problem = self._problem
        span = points.take(problem.source, axis=1) - points.take(problem.sink, axis=1)
        length = float((share * (np.abs(span).sum(axis=0) + 1)).sum())
        return np.minimum(share * worth / max(length, 1e-9), HEAVIEST).astype(np.float32)


def _levels(tails: Ints, heads: Ints, end: int) -> Ints:
    """For each edge, the most edges that lie before its head; NONE in or behind a loop."""
    waiting = np.bincount(heads, minlength=end + 1).tolist()
    successors: dict[int, list[int]] = defaultdict(list)
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        successors[tail].append(head)
    level = np.full(end + 1, NONE)
    ready, depth = [net for net in successors if not waiting[net]], 0
    while ready:
        level[ready] = depth
        reached, ready, depth = ready, [], depth + 1
        for net in reached:
            for head in successors.get(net, ()):
                waiting[head] -= 1
                if not waiting[head]:
                    ready.append(head)
    level[end] = depth
    return level[heads]
