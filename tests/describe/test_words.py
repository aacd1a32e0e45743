import pytest
from hypothesis import given
from hypothesis import strategies as st

from sha3hw.describe import Word, cat, constant, lookup, pick, select, substitute, total, xor
from sha3hw.describe.pycode import compile_words

WIDTH = 13
MASK = (1 << WIDTH) - 1
values = st.integers(0, MASK)


def evaluate(function, *arguments):
    """By folding constants and by compiling the graph, which must agree."""
    inputs = [Word.input("", WIDTH) for _ in arguments]
    [compiled] = compile_words(inputs, [function(*inputs)])(*arguments)
    assert compiled == int(function(*(constant(value, WIDTH) for value in arguments)))
    return compiled


@given(values, values, st.integers(0, 2 * WIDTH))
def test_operations_are_those_of_integers(a, b, n):
    assert evaluate(lambda x, y: x ^ ~y & x | y >> n, a, b) == a ^ ~b & a | b >> n
    assert evaluate(lambda x, y: (x << n) - y * x, a, b) == (a << n) - b * a & MASK
    assert evaluate(lambda x: x.rotl(n), a) == (a * (1 + 2**WIDTH) << n % WIDTH) >> WIDTH & MASK
    assert evaluate(lambda x, y: select(x[0], x, y), a, b) == (a if a & 1 else b)
    assert evaluate(lambda x: x[3].repeat(5), a) == (31 if a & 8 else 0)


@given(st.lists(values, max_size=7), st.lists(values, min_size=1, max_size=5))
@pytest.mark.parametrize("adders", ["carry-chain", "carry-save"])
def test_total(adders, plus, minus):
    def summed(*words):
        return total(words[: len(plus)], words[len(plus) :], adders=adders)

    assert evaluate(summed, *plus, *minus) == sum(plus) - sum(minus) & MASK


@given(st.lists(st.integers(0, 15), min_size=16, max_size=16), st.tuples(*[values] * 4))
def test_bit_sliced_sbox_is_the_table(table, words):
    def by_lookup(*inputs):
        columns = [lookup(table, cat(word[z] for word in inputs), 4) for z in range(WIDTH)]
        return cat(column[bit] for bit in range(4) for column in columns)

    sliced = evaluate(lambda *inputs: cat(substitute(table, inputs)), *words)
    assert sliced == evaluate(by_lookup, *words)


@given(st.lists(values, min_size=1, max_size=8), st.data())
def test_pick(words, data):
    index = data.draw(st.integers(0, len(words) - 1))
    assert evaluate(lambda i, *rest: pick(rest, i[:3]), index, *words) == words[index]


def test_late_words_join_a_tree_last():
    early = [Word.input("", 8) for _ in range(7)]
    late = early[0] + early[1] + early[2] + early[3]
    assert xor([late, *early]).arrival == (late ^ early[0]).arrival


def test_mistakes_in_a_description_are_caught():
    with pytest.raises(ValueError, match="8 bits meets one of 9"):
        Word.input("", 8) ^ Word.input("", 9)
    with pytest.raises(TypeError, match="select"):
        bool(Word.input("", 1))
