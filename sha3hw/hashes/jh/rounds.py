"""JH's round function R_d, on a string of 4·2^d bits whose first bit is the lowest.

Each quarter of the string holds one bit of every 4-bit element, the most significant first: those
of the even elements, then those of the odd ones. That is the order of H, so grouping is no step.
"""

from functools import cache
from math import isqrt

from sha3hw.describe import Word, cat, constant, mark

STATE_BITS = 1024
CONSTANT_BITS = 256


def bit_string(data: Word) -> Word:
    """Turns bytes into bits, the most significant of each byte first, and back."""
    return data.permute(bit ^ 7 for bit in range(len(data)))


def _elements(count: int) -> list[int]:
    """The element at each place of a quarter."""
    return [*range(0, count, 2), *range(1, count, 2)]


def _place(element: int, count: int) -> int:
    return element // 2 + element % 2 * count // 2


def s_boxes(state: Word, c: Word) -> Word:
    """S0 where `c` is low and S1 where it is high, by the specification's bit-slice equations."""
    x0, x1, x2, x3 = state.split(len(c))
    x3 = ~x3
    x0 ^= c & ~x2
    t = c ^ x0 & x1
    x0 ^= x3 & x2
    x3 ^= ~x1 & x2
    x1 ^= x0 & x2
    x2 ^= x0 & ~x3
    x0 ^= x1 | x3
    x3 ^= x1 & x2
    x1 ^= t & x0
    x2 ^= t
    return mark("s_boxes", [cat([x0, x1, x2, x3])])[0]


def _double(elements: Word) -> Word:
    """Times x, modulo x⁴ + x + 1."""
    a0, a1, a2, a3 = elements.split(len(elements) // 4)
    return cat([a1, a2, a3 ^ a0, a0])


def linear(state: Word) -> Word:
    """L on every pair of elements."""
    width = len(state) // 8
    a, b = cat(state.split(width)[0::2]), cat(state.split(width)[1::2])
    d = b ^ _double(a)
    c = a ^ _double(d)
    return cat(cat(pair) for pair in zip(c.split(width), d.split(width), strict=True))


def permutation(state: Word) -> Word:
    """P_d, which is π, then P', then φ."""
    count = len(state) // 4
    pi = [i ^ (i >> 1 & 1) for i in range(count)]
    shuffled = pi[0::2] + pi[1::2]
    phi = [shuffled[i ^ (i >= count // 2)] for i in range(count)]
    order = [_place(phi[element], count) for element in _elements(count)]
    return cat(quarter.permute(order) for quarter in state.split(count))


def diffuse(state: Word) -> Word:
    """The rest of a round after its S-boxes."""
    return permutation(*mark("linear", [linear(state)]))


def selectors(round_constant: Word) -> Word:
    """The bit of the round constant for each place of the state."""
    count = CONSTANT_BITS // 4
    order = [bit % 4 * count + _place(bit // 4, count) for bit in _elements(CONSTANT_BITS)]
    return mark("constant", [round_constant.permute(order)])[0]


def next_constant(round_constant: Word) -> Word:
    """R_6, with S0 throughout."""
    return diffuse(s_boxes(round_constant, constant(0, CONSTANT_BITS // 4)))


@cache
def round_constant(number: int) -> Word:
    if number:
        return next_constant(round_constant(number - 1))
    fraction_of_root_two = constant(isqrt(2 << 2 * CONSTANT_BITS), CONSTANT_BITS)[::-1]
    return fraction_of_root_two.permute(
        4 * element + bit for bit in range(4) for element in _elements(CONSTANT_BITS // 4)
    )


@cache
def initial_state(digest_bits: int, rounds: int) -> Word:
    """H(-1) after this many rounds. The initial value is its compression with a block of zeros."""
    if not rounds:
        return constant(digest_bits, 16)[::-1].resize(STATE_BITS)
    before = initial_state(digest_bits, rounds - 1)
    return diffuse(s_boxes(before, selectors(round_constant(rounds - 1))))
