"""Gives each net with a wide fan-out several equal drivers.

On ECP5 the loads are dealt out in netlist order, and our placer deals them again, by position.
Elsewhere they stay as dealt, so each driver gets loads that are close in the netlist.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from sha3hw.netlist import REGISTER_SUFFIX, Bit, Cell, Module, pins

from .editing import CARRY, FLIP_FLOP, LUT, RAM, Editor, Load, copy_of, net_at

CLONE_ATTRIBUTE = "sha3hw_clone"
LOADS_PER_DRIVER = 200
WIDEST_UNCLONED = {FLIP_FLOP: LOADS_PER_DRIVER, LUT: 5000}
"""A LUT's clones turn one long wire on its paths into two, which only a large design repays."""
AREA_BUDGET = 0.01
LOCAL_LOADS = 16
"""A net with more loads says nothing of which cells will be near each other."""
_UNCLONEABLE_LOADS = {"CLK", "WCK", "CLKI", "CLKA", "CLKB", "ALUT", "BLUT", "CIN"}


def clone_wide_drivers(editor: Editor) -> int:
    """Returns the number of cells that it added."""
    luts, flip_flops = editor.resources()
    ceiling = int(max(luts, flip_flops) * (1 + AREA_BUDGET))
    added = 0
    # Flip-flops go second, since cloned LUTs add to their loads.
    for kind, budget in ((LUT, ceiling - luts), (FLIP_FLOP, ceiling - flip_flops)):
        added += _clone_kind(editor, kind, budget)
    return added


def _clone_kind(editor: Editor, kind: str, budget: int) -> int:
    loads, drivers = editor.loads(), editor.drivers()
    wide = {
        net: _pin_count(on_net)
        for net, on_net in loads.items()
        if net in drivers
        and editor.cells[drivers[net]]["type"] == kind
        and _pin_count(on_net) > WIDEST_UNCLONED[kind]
        and not any(load.port in _UNCLONEABLE_LOADS for load in on_net)
    }
    if not wide or budget < 1:
        return 0
    share = max(LOADS_PER_DRIVER, -(-sum(wide.values()) // budget))
    chain_of = _chain_heads(editor, drivers)
    added = 0
    for net, pin_count in wide.items():
        hands = _deal(editor, loads[net], -(-pin_count // share), chain_of)
        added += len(_clone(editor, drivers[net], net, hands))
    return added


def clone_registers(
    module: Module,
    is_flip_flop: Callable[[Cell], bool],
    loads_per_driver: int,
    budget: int,
    deal: Callable[[list[Load], int], list[list[Load]]] | None = None,
    is_inverter: Callable[[Cell], bool] | None = None,
) -> int:
    """For any family. Adds about `budget` flip-flops at most, and returns their number.

    `deal` divides a net's loads into so many hands. The loads behind a flip-flop's inverter
    count as its own, and each copy that serves some of them gets an inverter too.
    """
    editor = Editor(module)
    loads, drivers = editor.loads(), editor.drivers()
    behind: dict[Load, str] = {}
    served: dict[Bit, list[Load]] = defaultdict(list)
    for net in (net for net, name in drivers.items() if is_flip_flop(editor.cells[name])):
        for load in loads[net]:
            cell = editor.cells[load.cell]
            further = is_inverter and is_inverter(cell) and loads[_output(cell)]
            behind.update(dict.fromkeys(further or (), load.cell))
            served[net] += further or [load]
    wide = {
        net: all_loads for net, all_loads in served.items() if len(all_loads) > loads_per_driver
    }
    if not wide or budget < 1:
        return 0
    share = max(loads_per_driver, -(-sum(map(len, wide.values())) // budget))
    deal = deal or partial(_deal_by_neighbours, _neighbours(loads, drivers))
    added = 0
    for net, all_loads in wide.items():
        hands = deal(all_loads, -(-len(all_loads) // share))
        added += len(_clone(editor, drivers[net], net, _with_inverters(editor, hands, behind)))
    return added


def _output(cell: Cell) -> Bit:
    return next(bit for _, bit in pins(cell, "output"))


def _with_inverters(
    editor: Editor, hands: list[list[Load]], behind: dict[Load, str]
) -> list[list[Load]]:
    """In each hand, a copy of an inverter takes the place of the loads behind it."""
    direct = [[load for load in hand if load not in behind] for hand in hands]
    for name in dict.fromkeys(behind[load] for hand in hands for load in hand if load in behind):
        inverter = editor.cells[name]
        [(pin, _)] = pins(inverter, "input")
        parts = [[load for load in hand if behind.get(load) == name] for hand in hands]
        served = [hand for hand, part in zip(direct, parts, strict=True) if part]
        copies = _clone(editor, name, _output(inverter), [part for part in parts if part])
        for hand, copy in zip(served, [name, *copies], strict=True):
            hand.append(Load(copy, pin, 0))
    return direct


def _neighbours(loads: dict[Bit, list[Load]], drivers: dict[Bit, str]) -> dict[str, list[str]]:
    neighbours = defaultdict(list)
    for net, on_net in loads.items():
        for load in on_net if net in drivers and len(on_net) <= LOCAL_LOADS else ():
            neighbours[load.cell].append(drivers[net])
            neighbours[drivers[net]].append(load.cell)
    return neighbours


def original_name(name: str) -> str:
    """Of the signal that a clone copies; any other name is returned as it is."""
    return re.sub(r"(\.clone\d+)+$", "", name)


def _clone(editor: Editor, name: str, net: Bit, hands: list[list[Load]]) -> list[str]:
    """The cell keeps the first hand of its net's loads, and each other hand gets a copy."""
    original = editor.cells[name]
    if len(hands) > 1:
        original.setdefault("attributes", {})[CLONE_ATTRIBUTE] = "yes"
    suffix = REGISTER_SUFFIX if name.endswith(REGISTER_SUFFIX) else ""
    copies = []
    for hand in hands[1:]:
        outputs = {pin: editor.new_net() for pin, _ in pins(original, "output")}
        stem = f"{name.removesuffix(suffix)}.clone"
        copies.append(editor.add(stem, copy_of(original, **outputs), suffix))
        [output] = (outputs[pin] for pin, bit in pins(original, "output") if bit == net)
        for load in hand:
            editor.cells[load.cell]["connections"][load.port][load.bit] = output
    return copies


def _deal_by_neighbours(
    neighbours: dict[str, list[str]], loads: list[Load], hands: int
) -> list[list[Load]]:
    """Each hand grows from one load along the narrow nets, until it is full."""
    left: dict[str, list[Load]] = defaultdict(list)
    for load in loads:
        left[load.cell].append(load)
    size, dealt = -(-len(loads) // hands), []
    while left:
        hand: list[Load] = []
        while left and len(hand) < size:
            reached = [next(iter(left))]
            seen = set(reached)
            for cell in reached:
                hand += left.pop(cell, [])
                if not left or len(hand) >= size:
                    break
                fresh = [other for other in neighbours[cell] if other not in seen]
                seen.update(fresh)
                reached += dict.fromkeys(fresh)
        dealt.append(hand)
    return dealt


def _pin_count(loads: list[Load]) -> int:
    """A RAM's read address goes to each of its four LUTs."""
    return sum(4 if load.port == "RAD" else 1 for load in loads)


def _chain_heads(editor: Editor, drivers: dict[Bit, str]) -> dict[Bit, str]:
    """For each output of a carry chain or a RAM, one name that stands for the whole of it."""
    cells = editor.cells
    following = {
        drivers.get(net_at(cell, "CIN")): name
        for name, cell in cells.items()
        if cell["type"] == CARRY
    }
    inner = {
        name for before, name in following.items() if before and cells[before]["type"] == CARRY
    }
    head_of = {}
    for head, cell in cells.items():
        if cell["type"] in (CARRY, RAM) and head not in inner:
            link: str | None = head
            while link and link not in head_of:
                head_of[link] = head
                link = following.get(link)
    return {net: head_of[name] for net, name in drivers.items() if name in head_of}


def _deal(
    editor: Editor, loads: list[Load], hands: int, chain_of: dict[Bit, str]
) -> list[list[Load]]:
    """The flip-flops behind one chain stay together, or they could not share its tiles."""
    bundles = defaultdict(list)
    for load in loads:
        cell = editor.cells[load.cell]
        fed_by = {FLIP_FLOP: "DI", RAM: "DO"}.get(cell["type"])
        bundles[chain_of.get(net_at(cell, fed_by), load.cell) if fed_by else load.cell].append(load)
    dealt: list[list[Load]] = [[] for _ in range(hands)]
    done = 0
    for bundle in bundles.values():
        dealt[done * hands // len(loads)] += bundle
        done += len(bundle)
    return [hand for hand in dealt if hand]
