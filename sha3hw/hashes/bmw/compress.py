"""The compression function of Blue Midnight Wish, round 2, on 32- or 64-bit words."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from sha3hw.describe import Word, constant, constants, mark, total, xor

# W_j is the sum of these words of M xor H.
_W = (
    "+5 -7 +10 +13 +14", "+6 -8 +11 +14 -15", "+0 +7 +9 -12 +15", "+0 -1 +8 -10 +13",
    "+1 +2 +9 -11 -14", "+3 -2 +10 -12 +15", "+4 -0 -3 -11 +13", "+1 -4 -5 -12 -14",
    "+2 -5 -6 +13 -15", "+0 -3 +6 -7 +14", "+8 -1 -4 -7 +15", "+8 -0 -2 -5 +9",
    "+1 +3 -6 -9 +10", "+2 +4 +7 +10 +11", "+3 -5 +8 -11 -12", "+12 -4 -6 -9 +13",
)  # fmt: skip
W_SIGNS = [{int(term[1:]): int(term[0] + "1") for term in row.split()} for row in _W]

S_SHIFTS = ((1, 3), (1, 2), (2, 1), (2, 2))
S_ROTATIONS = {
    32: ((4, 19), (8, 23), (12, 25), (15, 29)),
    64: ((4, 37), (13, 43), (19, 53), (28, 59)),
}
R_ROTATIONS = {32: (3, 7, 13, 16, 19, 23, 27), 64: (5, 11, 27, 32, 37, 43, 53)}

# The shifts of f2; left is positive.
XH_SHIFTS = (5, -7, -5, -1, -3, 6, -4, -11)
Q_SHIFTS = (-5, 8, 5, 5, 0, -6, 6, 2)
XL_SHIFTS = (8, -6, 6, 4, -3, -4, -7, -2)


def initial_value(digest_bits: int, width: int) -> list[Word]:
    """Its bytes count up: from 0 for the shorter digest of a word size, and on for the longer."""
    size = width // 8
    start = 16 * size if digest_bits == 8 * width else 0
    rows = (range(start + size * i, start + size * (i + 1)) for i in range(16))
    return constants((int.from_bytes(bytes(row), "big") for row in rows), width)


def final_constant(width: int) -> list[Word]:
    return constants((0xAAAAAAAA_AAAAAAA0 + i for i in range(16)), width)


def k(j: int, width: int) -> int:
    return j * (0x05555555_55555555 >> 64 - width) % 2**width


def s(number: int, x: Word) -> Word:
    if number >= 4:
        return x >> number - 3 ^ x
    right, left = S_SHIFTS[number]
    return xor([x >> right, x << left, *map(x.rotl, S_ROTATIONS[len(x)][number])])


def _signed_total(terms: list[tuple[int, Word]], adders: str) -> Word:
    return total(
        [word for sign, word in terms if sign > 0],
        [word for sign, word in terms if sign < 0],
        adders=adders,
    )


def _shared_pairs(row: dict[int, int]) -> Iterator[tuple[int, int, int]]:
    """Each (a, b, sign) for which this sum can use x[a] + sign·x[b] and keep a term to add to."""
    for a, b in permutations(sorted(term for term in row if term < 16), 2):
        if any(sign > 0 for term, sign in row.items() if term != b):
            yield a, b, row[a] * row[b]


def _sums_w(x: list[Word], adders: str) -> list[Word]:
    """W_0 to W_15. A pair of terms that occurs in several of them is added once."""
    rows, x = [dict(row) for row in W_SIGNS], list(x)
    while adders == "carry-chain":
        [(pair, uses)] = Counter(pair for row in rows for pair in _shared_pairs(row)).most_common(1)
        if uses < 2:
            break
        a, b, sign = pair
        x.append(x[a] + x[b] if sign > 0 else x[a] - x[b])
        for row in rows:
            if pair in _shared_pairs(row):
                row[len(x) - 1] = row.pop(a)
                del row[b]
    return [_signed_total([(sign, x[at]) for at, sign in row.items()], adders) for row in rows]


def f0(m: list[Word], h: list[Word], adders: str) -> list[Word]:
    w = _sums_w([a ^ b for a, b in zip(m, h, strict=True)], adders)
    return mark("f0", [s(j % 5, w[j]) + h[(j + 1) % 16] for j in range(16)])


def rotate_message(m: list[Word]) -> list[Word]:
    return [word.rotl(j + 1) for j, word in enumerate(m)]


def add_element(rotated: list[Word], h: Word, k: Word, adders: str) -> Word:
    """`rotated` starts at the word of the rotated message that belongs to this element."""
    return total([rotated[0], rotated[3], k], [rotated[10]], adders=adders) ^ h


def expand1_terms(q: list[Word]) -> list[Word]:
    return [s((i + 1) % 4, word) for i, word in enumerate(q)]


def expand2_terms(q: list[Word]) -> list[Word]:
    rotations = R_ROTATIONS[len(q[0])]
    rotated = [word.rotl(rotations[i // 2]) if i % 2 else word for i, word in enumerate(q[:14])]
    return [*rotated, s(4, q[14]), s(5, q[15])]


def f1(m: list[Word], h: list[Word], qa: list[Word], adders: str) -> list[Word]:
    """All 32 words of Q."""
    q, rotated, width = list(qa), rotate_message(m), len(m[0])
    # The seven unrotated terms of expand2 are a running sum: one leaves and one joins.
    running: dict[int, Word] = {}
    for j in range(16):
        constant_j = constant(k(j + 16, width), width)
        element = add_element(rotated[j:] + rotated[:j], h[(j + 7) % 16], constant_j, adders)
        terms = expand1_terms(q[j:]) if j < 2 else expand2_terms(q[j:])
        if j >= 2:
            if j < 4:
                running[j] = total(terms[:14:2], adders=adders)
            else:
                running[j] = total([running[j - 2], q[j + 12]], [q[j - 2]], adders=adders)
            terms = [running[j], *terms[1:14:2], *terms[14:]]
        q += mark(f"q{j + 16}", [total([*terms, element], adders=adders)])
    return q


def _shift(word: Word, left: int) -> Word:
    return word << left if left >= 0 else word >> -left


def f2(m: list[Word], q: list[Word], adders: str) -> list[Word]:
    xl = xor(q[16:24])
    xh = xor([xl, *q[24:]])
    h = [
        xor([_shift(xh, XH_SHIFTS[i]), _shift(q[16 + i], Q_SHIFTS[i]), m[i]])
        + xor([xl, q[24 + i], q[i]])
        for i in range(8)
    ]
    for i in range(8):
        terms = [
            h[(i + 4) % 8].rotl(9 + i),
            xor([xh, q[24 + i], m[8 + i]]),
            xor([_shift(xl, XL_SHIFTS[i]), q[16 + (i - 1) % 8], q[8 + i]]),
        ]
        h.append(total(terms, adders=adders))
    return h


def compress(m: list[Word], h: list[Word], adders: str) -> list[Word]:
    return f2(m, f1(m, h, f0(m, h, adders), adders), adders)
