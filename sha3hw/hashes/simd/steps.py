"""SIMD's inner code and Feistel steps. The state is the rows A, B, C and D, one after another."""

from collections.abc import Sequence
from functools import cache

from sha3hw.describe import Word, cat, constant, constants, pick_distinct, select, total
from sha3hw.hashes.sha2.steps import ch, maj
from sha3hw.hashes.simd import ntt

MESSAGE_STEPS = 32
STEPS = MESSAGE_STEPS + 4

ROTATIONS = {
    "1.0": ((3, 20, 14, 27), (26, 4, 23, 11), (19, 28, 7, 22), (15, 5, 29, 9)),
    "1.1": ((3, 23, 17, 27), (28, 19, 22, 7), (29, 9, 15, 5), (4, 13, 10, 25)),
}

# The row of the code word Z that each step takes.
ROWS = (
    4, 6, 0, 2, 7, 5, 3, 1, 15, 11, 12, 8, 9, 13, 10, 14,
    17, 18, 23, 20, 22, 21, 16, 19, 30, 24, 25, 31, 27, 29, 28, 26,
)  # fmt: skip


def rotation(version: str, i: int, offset: int) -> int:
    """r of step i, or with an offset of 1, s. The feed-forward repeats those of the last round."""
    return ROTATIONS[version][min(i // 8, 3)][(i + offset) % 4]


def partner(version: str, ladders: int, i: int, j: int) -> int:
    """The ladder whose rotated A goes to ladder j in step i."""
    if version == "1.0":
        return (j + 1 + i % 2) % 4 if ladders == 4 else j ^ (1, 2, 7, 4)[i % 4]
    return j ^ ((1, 2, 3) if ladders == 4 else (1, 6, 2, 3, 5, 7, 4))[i % (ladders - 1)]


def sources(ladders: int, i: int, j: int) -> tuple[int, int]:
    """The outputs of the transform that make the low and high half of W for step i, ladder j."""
    group, row = divmod(ROWS[i], 8)
    low = 2 * (ladders * row + j)
    if group < 2:
        return low + 16 * ladders * group, low + 16 * ladders * group + 1
    return low + group % 2, low + group % 2 + 16 * ladders


def inner_code(y: Word, by_233: Word) -> Word:
    """185·y or 233·y modulo 2¹⁶, as (256 - 8 + 1)·y less 64·y or 16·y."""
    y = cat([y, y[-1].repeat(16 - len(y))])
    return total([y << 8, y], [y << 3, select(by_233, y << 4, y << 6)])


def feistel_step(
    state: list[Word], w: list[Word], version: str, steps: Sequence[int], which: Word, adders: str
) -> list[Word]:
    """Step `steps[which]` on all ladders."""
    n = len(w)
    a, b, c, d = (state[n * row : n * (row + 1)] for row in range(4))

    def rotate(word: Word, offset: int) -> Word:
        return pick_distinct([word.rotl(rotation(version, i, offset)) for i in steps], which)

    rotated, new_a = [rotate(word, 0) for word in a], []
    for j in range(n):
        choice, majority = ch(a[j], b[j], c[j]), maj(a[j], b[j], c[j])
        phi = pick_distinct([majority if i % 8 >= 4 else choice for i in steps], which)
        crossing = pick_distinct([rotated[partner(version, n, i, j)] for i in steps], which)
        new_a.append(rotate(total([d[j], w[j], phi], adders=adders), 1) + crossing)
    return new_a + rotated + b + c


@cache
def initial_value(version: str, digest_bits: int, ladders: int) -> tuple[Word, ...]:
    """The compression of the function's name, from a chaining value of 0."""
    name = f"SIMD-{digest_bits} v{version}".encode().ljust(16 * ladders, b"\0")
    y = constants(ntt.reference(name), ntt.OUTPUT_BITS)
    state = cat(constants(name, 8)).split(32)
    for i in range(STEPS):
        w = constants([0] * ladders, 32)
        if i < MESSAGE_STEPS:
            pairs = (sources(ladders, i, j) for j in range(ladders))
            w = [cat(inner_code(y[k], constant(i >= 16, 1)) for k in pair) for pair in pairs]
        state = feistel_step(state, w, version, [i], constant(0, 1), "carry-chain")
    return tuple(state)
