"""Networks of xors for small binary matrices, such as a change of basis."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from sha3hw.describe import Word, xor

LUT_INPUTS = 4

Terms = tuple[int, ...]


def _luts(terms: int) -> int:
    return -(-(terms - 1) // (LUT_INPUTS - 1))


@cache
def _network(columns: tuple[int, ...], outputs: int) -> tuple[list[Terms], list[Terms]]:
    """Sums of inputs that are worth sharing, and each output as a sum of inputs and of those."""
    inputs = range(len(columns))
    rows = [{at for at in inputs if columns[at] >> bit & 1} for bit in range(outputs)]
    groups = [group for size in range(2, LUT_INPUTS + 1) for group in combinations(inputs, size)]

    def saving(group: Terms) -> int:
        users = [len(row) for row in rows if row.issuperset(group)]
        return sum(_luts(terms) - _luts(terms - len(group) + 1) for terms in users) - 1

    shared: list[Terms] = []
    while saving(best := max(groups, key=saving)) > 0:
        name = len(columns) + len(shared)
        rows = [row.difference(best) | {name} if row.issuperset(best) else row for row in rows]
        shared.append(best)
    return shared, [tuple(sorted(row)) for row in rows]


def transform(columns: Sequence[int], planes: Sequence[Word], outputs: int) -> list[Word]:
    """The linear map under which the input with only bit i set gives `columns[i]`."""
    shared, rows = _network(tuple(columns), outputs)
    signals = [*planes, *(xor(planes[at] for at in group) for group in shared)]
    return [xor(signals[at] for at in row) for row in rows]
