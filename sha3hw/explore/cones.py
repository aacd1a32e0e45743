"""How many four-input LUTs a loop's gates take, if each joins the one gate that reads it."""

import math
from collections import Counter
from collections.abc import Container, Sequence

from sha3hw.describe.graph import CONSTANT, Bits, Node, nodes_of
from sha3hw.describe.words import SELECT
from sha3hw.gateware.delays import kind
from sha3hw.gateware.sequencer import Register

GATES = ("xor", "and", "or", "not", "select", "mark")


def gate_luts(
    nodes: Sequence[Node], registers: Sequence[Register], registered: Container[Node] = ()
) -> int:
    """`nodes` are in topological order. The `registered` inputs pass a register on their way in."""
    loads: Counter[Node] = Counter()
    kept = set(nodes_of(register.next.bits for register in registers))
    for node in nodes:
        for bits in node.operands:
            for source, count in Counter(source for source, _ in bits).items():
                loads[source] += count * max(1, node.width // len(bits))
        kept.update(() if kind(node) in GATES else node.sources())
    held = {node: r.now.bits for r in registers for node in nodes_of([r.next.bits])}

    inputs: dict[Node, float] = {CONSTANT: 0}
    """For a bit of each gate that is part of its reader's LUT."""
    luts = 0
    for node in (node for node in nodes if kind(node) in GATES):
        operands = _left_to_luts(node, held.get(node), registered)
        fan_in = 0.0
        for bits in operands:
            fan_in += sum(inputs.get(source, 1) for source, _ in bits) / len(bits)
        if node in kept or loads[node] > node.width:
            luts += node.width * max(0, math.ceil((round(fan_in) - 1) / 3))
        else:
            inputs[node] = fan_in
    return luts


def _left_to_luts(node: Node, old: Bits | None, registered: Container[Node]) -> Sequence[Bits]:
    """Before a register, to choose a constant is its reset, and its old value its enable."""
    if node.operation is SELECT:
        _, yes, no = node.operands
        for idle, other in ((yes, no), (no, yes)):
            has_register = old is not None or all(s in registered for s in nodes_of([other]))
            if idle == old or (has_register and not nodes_of([idle])):
                return [other]
    return node.operands
