"""The rounds of Grøstl's P and Q. The state is listed column by column, eight bytes to each."""

from dataclasses import dataclass

from sha3hw.describe import Word, cat, constant
from sha3hw.hashes.aes import Bytes, Vector, below, shift

ROWS = 8
ROUND_BITS = 4


def mix_bytes(a: Vector) -> Vector:
    """The circulant matrix (2, 2, 3, 4, 5, 3, 5, 7), factored so that rows share their sums."""
    t = a ^ below(a, 1, ROWS)
    x = t ^ below(t, 3, ROWS)
    y = t.plus(below(t, 2, ROWS), below(a, 6, ROWS))
    return (below(x, 3, ROWS).double() ^ below(y, 7, ROWS)).double() ^ below(y, 4, ROWS)


@dataclass(frozen=True)
class Permutation:
    """The steps in which P and Q differ. ShiftBytes commutes with SubBytes, so it comes first."""

    is_q: bool
    tweaked: bool
    """The version of round 3."""

    def add_round_constant(self, state: Bytes, number: Word) -> Bytes:
        row, number = (ROWS - 1, ~number) if self.is_q else (0, number)
        flip = 0xFF * self.is_q
        added = [constant(flip * self.tweaked, 8)] * len(state)
        for column in range(len(state) // ROWS if self.tweaked else 1):
            added[column * ROWS + row] = cat([number, constant(column ^ flip, 4)])
        return state ^ Bytes.of(cat(added))

    def shift_bytes(self, state: Bytes) -> Bytes:
        columns = len(state) // ROWS
        distances = [0, 1, 2, 3, 4, 5, 6, 7 if columns == 8 else 11]
        if self.is_q and self.tweaked:
            distances = distances[1::2] + distances[0::2]
        return shift(state, distances, columns)

    def before_sub_bytes(self, state: Bytes, number: Word) -> Bytes:
        return self.shift_bytes(self.add_round_constant(state, number))
