"""Sums of several words, for every hash that adds."""

from collections.abc import Iterable

from sha3hw.describe.hash import Parameter
from sha3hw.describe.words import Word, constant, reduce_early_first

ADDERS = Parameter(
    "adders",
    "how three or more words are summed",
    ("carry-chain", "carry-save"),
    keeps_cuts=True,
)


def total(plus: Iterable[Word], minus: Iterable[Word] = (), *, adders: str = "carry-chain") -> Word:
    """The sum of `plus` less that of `minus`. Words that arrive late are added last."""
    plus, minus = list(plus), list(minus)
    if not plus:
        plus = [constant(0, len(minus[0]))]
    if adders == "carry-save" and len(plus) + len(minus) > 2:
        return _carry_save(plus, minus)
    return reduce_early_first([*plus, *(_Negated(word.bits) for word in minus)], _add)


class _Negated(Word):
    """A term that counts as its negative."""


def _add(first: Word, second: Word) -> Word:
    if isinstance(first, _Negated):
        first, second = second, first
    if isinstance(first, _Negated):
        return _Negated((first + second).bits)
    return first - second if isinstance(second, _Negated) else first + second


def _carry_save(plus: list[Word], minus: list[Word]) -> Word:
    # -x is ~x + 1, and every row of full adders leaves its lowest carry free for such a 1.
    terms, ones = plus + [~word for word in minus], len(minus)
    while len(terms) > 2:
        a, b, c, *terms = sorted(terms, key=lambda word: word.arrival)
        half = a ^ b
        carries = (a & b | half & c)[:-1]
        terms += [half ^ c, Word(constant(min(ones, 1), 1).bits + carries.bits)]
        ones = max(ones - 1, 0)
    first, second = terms
    return first - ~second if ones else first + second
