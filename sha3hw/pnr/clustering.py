"""What the families have in common when they join cells into clusters."""

from collections.abc import Callable
from dataclasses import replace

from .device import Cluster, Device
from .netlist import NONE, Cell, Netlist


def carry_chains(
    netlist: Netlist,
    is_carry: Callable[[Cell], bool] = lambda cell: cell.mode == "CCU2",
    carry_in: str = "FCI",
) -> list[list[int]]:
    """The defaults are Lattice's."""
    cells = netlist.cells
    carries = [index for index, cell in enumerate(cells) if is_carry(cell)]
    following = {netlist.driver.get(cells[i].inputs.get(carry_in, NONE)): i for i in carries}
    chains = [[i] for i in carries if cells[i].inputs.get(carry_in) not in netlist.driver]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains


def with_single_cells(
    device: Device, netlist: Netlist, rows: list[Cluster], direct: str
) -> list[Cluster]:
    """Gives each LUT of the `rows` its flip-flop, and every other cell a cluster of its own.

    A flip-flop belongs to the LUT on its port `direct`. A row within an earlier one is dropped.
    """
    cells = netlist.cells
    flip_flops = [index for index, cell in enumerate(cells) if cell.kind in device.flip_flops]
    paired = {netlist.driver.get(cells[i].inputs.get(direct, NONE), NONE): i for i in flip_flops}
    paired.pop(NONE, None)
    singles = [Cluster([index], []) for index, cell in enumerate(cells) if cell.kind == device.lut]
    clusters: list[Cluster] = []
    taken: set[int] = set()
    for row in rows + singles:
        if row.luts[0] not in taken:
            clusters.append(replace(row, flip_flops=[paired.get(lut, NONE) for lut in row.luts]))
            taken.update(row.luts, clusters[-1].flip_flops)
    return clusters + [Cluster([NONE], [index]) for index in flip_flops if index not in taken]
