"""Spares a level of LUTs before cloned flip-flops, whose input has to cross the whole core.

The mapper shares a LUT wherever that makes no path deeper than the deepest, since it sees no wires.
"""

from sha3hw.netlist import Bit, Cell

from .cloning import CLONE_ATTRIBUTE
from .editing import FLIP_FLOP, LUT, Editor, net_at, parameter, set_lut


def flatten_before_clones(editor: Editor) -> None:
    """A LUT takes in each LUT before it whose inputs it has room for. That costs no area."""
    cells, loads = editor.cells, editor.loads()
    luts = {net_at(cell, "Z"): cell for cell in cells.values() if cell["type"] == LUT}
    clones = (
        cell
        for cell in cells.values()
        if cell["type"] == FLIP_FLOP and CLONE_ATTRIBUTE in cell.get("attributes", {})
    )
    for net in dict.fromkeys(net_at(cell, "DI") for cell in clones):
        if net not in luts or CLONE_ATTRIBUTE in luts[net].get("attributes", {}):
            continue
        for inner in _inputs(luts[net]):
            # One with no other load would be left driving nothing.
            if inner in luts and len(loads[inner]) > 1 and _take_in(luts[net], luts[inner]):
                loads[inner].pop()


def _inputs(lut: Cell) -> list[Bit]:
    return [net for pin in "ABCD" if isinstance(net := net_at(lut, pin, "0"), int)]


def _value(lut: Cell, values: dict[Bit, int]) -> int:
    row = sum(values.get(net_at(lut, pin, "0"), 0) << place for place, pin in enumerate("ABCD"))
    return int(parameter(lut, "INIT", "").zfill(16)[15 - row] == "1")


def _take_in(outer: Cell, inner: Cell) -> bool:
    between = net_at(inner, "Z")
    inputs = [net for net in dict.fromkeys(_inputs(outer) + _inputs(inner)) if net != between]
    if len(inputs) > 4:
        return False
    table = []
    for row in range(1 << len(inputs)):
        values = {"1": 1} | {net: row >> place & 1 for place, net in enumerate(inputs)}
        table.append(_value(outer, values | {between: _value(inner, values)}))
    set_lut(outer, inputs, table)
    return True
