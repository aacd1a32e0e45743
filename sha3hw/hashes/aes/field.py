"""The field of AES, GF(2⁸) modulo x⁸ + x⁴ + x³ + x + 1, on Python integers."""

from collections.abc import Sequence
from functools import cache

MODULUS = 0x11B
AFFINE_CONSTANT = 0x63


def multiply(a: int, b: int) -> int:
    product = 0
    while b:
        product ^= a * (b & 1)
        a, b = a << 1 ^ MODULUS * (a >> 7), b >> 1
    return product


def power(a: int, exponent: int) -> int:
    if not exponent:
        return 1
    even_part = power(multiply(a, a), exponent >> 1)
    return multiply(a, even_part) if exponent & 1 else even_part


def inverse(a: int) -> int:
    """0 stays 0."""
    return power(a, 254)


def affine_matrix(a: int) -> int:
    """The linear part of the map that follows the inversion."""
    spread = a ^ a << 1 ^ a << 2 ^ a << 3 ^ a << 4
    return (spread ^ spread >> 8) & 0xFF


@cache
def sbox_table() -> tuple[int, ...]:
    return tuple(affine_matrix(inverse(a)) ^ AFFINE_CONSTANT for a in range(256))


def span(basis: Sequence[int]) -> list[int]:
    """All sums of these vectors. Bit i of a sum's index says whether it includes `basis[i]`."""
    sums = [0]
    for vector in basis:
        sums += [other ^ vector for other in sums]
    return sums


def tower(lower: Sequence[int], upper: Sequence[int]) -> list[int]:
    """The basis over GF(2) of a field with the basis `upper` over one with the basis `lower`."""
    return [multiply(a, b) for b in upper for a in lower]
