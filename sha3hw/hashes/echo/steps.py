"""ECHO's steps. The state is 16 words, listed column by column; each is an AES state."""

from sha3hw.describe import Word, cat, constant, select
from sha3hw.hashes.aes import Bytes, mix_columns, shift_rows

WORDS = 16
WORD_BITS = 128
WORD_BYTES = 16
COUNTER_BITS = 64


def big_shift_rows(state: Bytes) -> Bytes:
    return shift_rows(state, WORD_BYTES)


def big_mix_columns(columns: Bytes) -> Bytes:
    return mix_columns(columns, WORD_BYTES)


def big_final(v: Bytes, words: Bytes) -> Bytes:
    """Adds to the chaining value all parts of `words` that are as long as itself."""
    return v.plus(*(words[at : at + len(v)] for at in range(0, len(words), len(v))))


def keys(counter: Word, advanced: Word, count: int) -> Bytes:
    """`counter`, `counter` + 1 and so on, given `counter` + `count`, a power of two.

    Each key's high bits are those of one of the two, so that no key needs a long adder.
    """
    low, found = count.bit_length() - 1, []
    for number in range(count):
        total = counter[:low].resize(low + 1) + number
        high = select(total[low], advanced[low:], counter[low:])
        found.append(cat([total[:low], high]).resize(WORD_BITS))
    return Bytes.of(cat(found))


def initial_value(digest_bits: int, words: int) -> Bytes:
    return Bytes.of(constant(digest_bits, WORD_BITS).repeat(words))
