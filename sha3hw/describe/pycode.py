"""Turns a graph into straight-line Python, which runs many times faster than walking it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sha3hw.describe.graph import CONSTANT, Node, runs, topological
from sha3hw.describe.words import Word


def gather(bits: Iterable[tuple[Any, int]], variable: Callable[[Any], tuple[str, int]]) -> str:
    """An expression for these (source, index) pairs, given each source's name and width."""
    terms, fixed, position = [], 0, 0
    # All bits of a source that move equally far share a mask and a shift.
    moves: dict[tuple[str, int, int], int] = defaultdict(int)
    for source, start, width, repeated in runs(bits):
        mask = (1 << width) - 1
        if source is CONSTANT:
            fixed |= (mask * start if repeated else 0b10 >> start & mask) << position
        elif repeated:
            terms.append(f"({variable(source)[0]} >> {start} & 1) * {mask << position:#x}")
        else:
            moves[(*variable(source), position - start)] |= mask << start
        position += width
    for (term, source_width, distance), mask in moves.items():
        if distance < 0:
            term, mask = f"({term} >> {-distance})", mask >> -distance
            source_width += distance
        if mask != (1 << source_width) - 1:
            term = f"({term} & {mask:#x})"
        terms.append(f"{term} << {distance}" if distance > 0 else term)
    if fixed or not terms:
        terms.append(hex(fixed))
    # Python's compiler recurses once for each term of a chain.
    while len(terms) > 1:
        terms = [f"({' | '.join(terms[at : at + 32])})" for at in range(0, len(terms), 32)]
    return f"({terms[0]})"


def define(arguments: Iterable[str], lines: Iterable[str], scope: dict[str, Any]) -> Callable:
    body = "\n    ".join(lines)
    exec(f"def function({', '.join(arguments)}):\n    {body}", scope)
    return scope["function"]


def compile_words(inputs: Sequence[Word], outputs: Sequence[Word]) -> Callable[..., list[int]]:
    """A function from the values of `inputs` to those of `outputs`."""
    names = {word.bits[0][0]: f"i{place}" for place, word in enumerate(inputs)}
    arguments = list(names.values())
    scope: dict[str, Any] = {}
    lines = []

    def variable(node: Node) -> tuple[str, int]:
        return names[node], node.width

    for number, node in enumerate(topological(word.bits for word in outputs)):
        if node.operation is None:
            continue
        operands = [gather(bits, variable) for bits in node.operands]
        if node.operation.inline:
            value = node.operation.inline.format(*operands)
        else:
            scope[f"f{number}"] = node.operation.compute
            value = f"f{number}({', '.join(operands)})"
        if node.operation.name not in ("xor", "and", "or", "select", "mark"):
            value = f"({value}) & {(1 << node.width) - 1:#x}"
        names[node] = f"v{number}"
        lines.append(f"v{number} = {value}")
    lines.append(f"return [{', '.join(gather(word.bits, variable) for word in outputs)}]")
    return define(arguments, lines, scope)
