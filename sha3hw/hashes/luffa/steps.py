"""Luffa version 2. A lane is eight words; the steps also work on part of each word."""

from sha3hw.describe import Word, cat, constant, constants, mark, select, substitute, xor

STEPS = 8
WORD = 32
SBOX = (13, 14, 0, 1, 5, 10, 7, 6, 11, 3, 9, 12, 15, 8, 2, 4)

_INITIAL = (
    "6d251e69 44b051e0 4eaa6fb4 dbf78465 6e292011 90152df4 ee058139 def610bb",
    "c3b44b95 d9d2f256 70eee9a0 de099fa3 5d9b0557 8fc944b3 cf1ccf0e 746cd581",
    "f7efc89d 5dba5781 04016ce5 ad659c05 0306194f 666d1836 24aa230a 8b264ae7",
    "858075d5 36d79cce e571f7d7 204b1f67 35870c6a 57e9e923 14bcb808 7cde72ce",
    "6c68e9be 5ec41e22 c825b7c7 affb4363 f5df3999 0fc688f1 b07224cc 03e86cea",
)
GENERATOR_SEEDS = (
    (0x181CCA53, 0x380CDE06),
    (0x5B6F0876, 0xF16F8594),
    (0x7E106CE9, 0x38979CB0),
    (0xBB62F364, 0x92E93C29),
    (0x9A025047, 0xCFF2A940),
)
GENERATOR_FEEDBACK = 0xC4D6496C_55C61C8D

Lane = list[Word]


def initial_lane(number: int) -> Lane:
    return constants((int(word, 16) for word in _INITIAL[number].split()), WORD)


def lanes_of(words: list[Word]) -> list[Lane]:
    return [words[at : at + 8] for at in range(0, len(words), 8)]


def words_of(lanes: list[Lane]) -> list[Word]:
    return [word for lane in lanes for word in lane]


def add(*lanes: Lane) -> Lane:
    return [xor(words) for words in zip(*lanes, strict=True)]


def double(a: Lane) -> Lane:
    """Times x, modulo x⁸ + x⁴ + x³ + x + 1."""
    return [a[7], a[0] ^ a[7], a[1], a[2] ^ a[7], a[3] ^ a[7], a[4], a[5], a[6]]


def inject(h: list[Lane], message: Lane) -> list[Lane]:
    """The message injection function MI."""
    doubled_sum = double(add(*h))
    h = [add(lane, doubled_sum) for lane in h]
    if len(h) == 5:
        h = [add(double(h[j]), h[(j + 1) % 5]) for j in range(5)]
    if len(h) >= 4:
        h = [add(double(h[j]), h[j - 1]) for j in range(len(h))]
    for j in range(len(h)):
        h[j] = add(h[j], message)
        message = double(message)
    return h


def tweak(h: list[Lane]) -> list[Lane]:
    return [a[:4] + [word.rotl(j) for word in a[4:]] for j, a in enumerate(h)]


def _sbox_in_logic(a0: Word, a1: Word, a2: Word, a3: Word) -> list[Word]:
    p = (a0 | a1) ^ a3
    q = a0 & a3
    r = a2 ^ a3
    s = q ^ r
    t = ~a1 ^ q
    u = r & p ^ t
    v = t | s
    return [a0 ^ v, v ^ ~p, u & v, s ^ u]


def sub_crumb(a: Lane, sbox: str = "table") -> Lane:
    def four(*words: Word) -> list[Word]:
        return substitute(SBOX, words) if sbox == "table" else _sbox_in_logic(*words)

    a5, a6, a7, a4 = four(a[5], a[6], a[7], a[4])
    return [*four(*a[:4]), a4, a5, a6, a7]


# MixWord's first three rotations are even, so its ladder also works on every other bit.
def ladder_top(left: Word, right: Word) -> list[Word]:
    right ^= left
    return mark("ladder", [left.rotl(2 * len(left) // WORD) ^ right, right])


def ladder_bottom(left: Word, right: Word) -> list[Word]:
    right = right.rotl(14 * len(left) // WORD) ^ left
    return [left.rotl(10 * len(left) // WORD) ^ right, right]


def mix_word(left: Word, right: Word) -> list[Word]:
    left, right = ladder_bottom(*ladder_top(left, right))
    return [left, right.rotl(1)]


def _unzip(pairs: list[list[Word]]) -> Lane:
    return [left for left, _ in pairs] + [right for _, right in pairs]


def step_top(a: Lane, sbox: str = "table") -> Lane:
    a = sub_crumb(a, sbox)
    return _unzip([ladder_top(a[k], a[k + 4]) for k in range(4)])


def ladder_bottoms(a: Lane) -> Lane:
    return _unzip([ladder_bottom(a[k], a[k + 4]) for k in range(4)])


def add_constant(a: Lane, c: list[Word]) -> Lane:
    return [a[0] ^ c[0], *a[1:4], a[4] ^ c[1], *a[5:]]


def step_bottom(a: Lane, c: list[Word]) -> Lane:
    a = ladder_bottoms(a)
    return add_constant(a[:4] + [word.rotl(1) for word in a[4:]], c)


def undo_step(a: Lane, c: list[Word]) -> Lane:
    """The lane that a step with these constants turns into `a`."""
    a, pairs = add_constant(a, c), []
    for left, right in zip(a[:4], a[4:], strict=True):
        right = right.rotr(1)
        left = (left ^ right).rotr(10)
        right = (right ^ left).rotr(14)
        left = (left ^ right).rotr(2)
        pairs.append([left, right ^ left])
    a, inverse = _unzip(pairs), [SBOX.index(value) for value in range(len(SBOX))]
    a5, a6, a7, a4 = substitute(inverse, [a[5], a[6], a[7], a[4]])
    return [*substitute(inverse, a[:4]), a4, a5, a6, a7]


def generate(generator: list[Word]) -> tuple[list[Word], list[Word]]:
    """One step's two constants, and the generator's next state."""
    produced = []
    for _ in range(2):
        left, right = generator
        joined = cat([right, left])
        feedback = select(joined[-1], constant(GENERATOR_FEEDBACK, 2 * WORD), 0)
        generator = (joined << 1 ^ feedback).split(WORD)
        produced.append(generator[1])
    return produced, generator


def step_constants(lane: int) -> list[list[Word]]:
    """The two constants of each step."""
    generator, found = constants(GENERATOR_SEEDS[lane], WORD), []
    for _ in range(STEPS):
        produced, generator = generate(generator)
        found.append(produced)
    return found
