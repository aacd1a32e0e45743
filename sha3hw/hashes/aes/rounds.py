"""The round of AES, on any number of states side by side."""

from sha3hw.hashes.aes.sboxes import Sbox
from sha3hw.hashes.aes.sliced import Bytes, Vector, below, shift


def shift_rows(x: Bytes, cell: int = 1) -> Bytes:
    return shift(x, range(4), 4, cell)


def mix_columns(a: Vector, cell: int = 1) -> Vector:
    """2·a0 + 3·a1 + a2 + a3, in every row."""
    next_row = below(a, 1, 4, cell)
    pairs = a ^ next_row
    return pairs.double().plus(next_row, below(pairs, 2, 4, cell))


def aes_round(x: Bytes, sbox: Sbox) -> Bytes:
    """All but AddRoundKey. ShiftRows commutes with SubBytes."""
    return sbox(shift_rows(x), mix_columns)
