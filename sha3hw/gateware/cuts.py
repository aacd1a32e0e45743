"""Assigns the nodes of a round to pipeline stages.

First the longest stage is made as short as it can be, by the nodes' estimated delays. Among the
assignments that achieve this, the one with the fewest register bits is a linear program's optimum.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from sha3hw.describe.graph import CONSTANT, Bit, Bits, Node


def assign_stages(
    nodes: Sequence[Node], outputs: Sequence[Bits], stages: int, cuts: Sequence[str] = ()
) -> dict[Node, int]:
    """`nodes` are in topological order; `cuts`, if given, names the mark at each cut."""
    if stages == 1:
        return dict.fromkeys(nodes, 0)
    problem = _Problem(nodes, stages, cuts)
    period = problem.shortest_period()
    return dict(zip(nodes, problem.fewest_registers(period, outputs), strict=True))


class _Problem:
    def __init__(self, nodes: Sequence[Node], stages: int, cuts: Sequence[str]) -> None:
        self.nodes = nodes
        self.last_stage = stages - 1
        self.number = {node: number for number, node in enumerate(nodes)}
        self.delay = [node.delay for node in nodes]
        self.sources = [[self.number[source] for source in node.sources()] for node in nodes]
        self.users: list[list[int]] = [[] for _ in nodes]
        for user, sources in enumerate(self.sources):
            for source in sources:
                self.users[source].append(user)

        self.lowest = [0] * len(nodes)
        self.highest = [self.last_stage if node.operation else 0 for node in nodes]
        for stage, name in enumerate(cuts):
            marked = [at for at, node in enumerate(nodes) if node.operation and node.label == name]
            if not marked:
                raise ValueError(f"the round has no mark `{name}` to cut at")
            for at in marked:
                self.highest[at] = stage
                for user in self.users[at]:
                    self.lowest[user] = stage + 1

    def _pack(
        self, period: int, order: Sequence[int], before: list[list[int]], floor: list[int]
    ) -> list[int]:
        """The first stage that each node can have, counted from the end that `order` starts at."""
        place = [(0, 0)] * len(self.nodes)
        for at in order:
            stage, time = max([(floor[at], 0), *(place[other] for other in before[at])])
            time += self.delay[at]
            place[at] = (stage, time) if time <= period else (stage + 1, self.delay[at])
        return [stage for stage, _ in place]

    def earliest(self, period: int) -> list[int]:
        return self._pack(period, range(len(self.nodes)), self.sources, self.lowest)

    def latest(self, period: int) -> list[int]:
        floor = [self.last_stage - stage for stage in self.highest]
        from_end = self._pack(period, range(len(self.nodes))[::-1], self.users, floor)
        return [self.last_stage - stage for stage in from_end]

    def _fits(self, period: int) -> bool:
        return all(a <= b for a, b in zip(self.earliest(period), self.highest, strict=True))

    def shortest_period(self) -> int:
        low, high = max(self.delay), max(node.arrival for node in self.nodes)
        if not self._fits(high):
            raise ValueError("the cuts are not in the order of their marks")
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if self._fits(middle) else (middle + 1, high)
        return low

    def _too_far(self, start: int, period: int, earliest: list[int], limit: int) -> list[int]:
        """The nearest nodes that cannot share a stage with `start`, up to stage `limit`."""
        time, frontier, found = {start: self.delay[start]}, [start], []
        while frontier:
            at = heapq.heappop(frontier)
            if time[at] > period:
                found.append(at)
                continue
            for user in self.users[at]:
                if earliest[user] <= limit:
                    if user not in time:
                        heapq.heappush(frontier, user)
                    time[user] = max(time.get(user, 0), time[at] + self.delay[user])
        return found

    def _bundles(self, outputs: Sequence[Bits]) -> Counter[tuple[int, tuple[int, ...]]]:
        """How many bits of each node go to each set of users; the loop register is user -1."""
        users: dict[Bit, dict[int, None]] = defaultdict(dict)
        for at, operands in [*enumerate(node.operands for node in self.nodes), (-1, outputs)]:
            for bits in operands:
                for bit in bits:
                    users[bit][at] = None
        return Counter(
            (self.number[node], tuple(to))
            for (node, _), to in users.items()
            if node is not CONSTANT
        )

    def fewest_registers(self, period: int, outputs: Sequence[Bits]) -> list[int]:
        from scipy.optimize import linprog
        from scipy.sparse import coo_array

        count = len(self.nodes)
        earliest, latest = self.earliest(period), self.latest(period)
        bounds = list(zip(earliest, latest, strict=True))
        # A slight pull towards stage 0 makes the optimum unique, whichever solver finds it.
        cost = [0.5 / count] * count
        gaps: list[tuple[int, int, int]] = []  # stage[second] - stage[first] >= gap
        for at in range(count):
            gaps += [(at, user, 0) for user in self.users[at]]
            if self.delay[at] and earliest[at] < latest[at]:
                gaps += [(at, far, 1) for far in self._too_far(at, period, earliest, latest[at])]
        for (source, users), bits in self._bundles(outputs).items():
            cost[source] -= bits
            if -1 not in users:
                gaps += [(user, len(cost), 0) for user in users]
                cost.append(bits)
                bounds.append((0, self.last_stage))

        rows = [row for row in range(len(gaps)) for _ in range(2)]
        columns = [column for first, second, _ in gaps for column in (first, second)]
        matrix = coo_array(([1, -1] * len(gaps), (rows, columns)), shape=(len(gaps), len(cost)))
        result = linprog(cost, matrix, [-gap for *_, gap in gaps], bounds=bounds, method="highs-ds")
        return [round(stage) for stage in result.x[:count]]
