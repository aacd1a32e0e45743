"""The families that we place and nextpnr routes: Lattice Nexus and Gowin."""

from collections.abc import Callable, Mapping
from typing import Any

from ..netlist import top_module
from ..settings import Placement, PlacerSettings

REVISION = 1
"""Goes up whenever these families alone get another placement."""
NEXTPNR_FLAGS = ("--no-pack",)
"""Its placer runs, though it may move none of our cells. It places the pads' buffers and the
constants, and checks every tile by its own rules."""


def place(
    netlist: dict[str, Any],
    family: str,
    pins: Mapping[str, str],
    settings: PlacerSettings,
    seed: int = 1,
    once_placed: Callable[[], object] = lambda: None,
) -> Placement:
    """Bind the logic of a netlist from `--pack-only --write`, in place, or raise `Unplaceable`.

    `pins` gives each port's pin. `once_placed` may still rewire the netlist.
    """
    from ..placer import place_netlist
    from .gowin import Gowin
    from .nexus import Nexus

    module = top_module(netlist)
    device = {"nexus": Nexus, "gowin": Gowin}[family].packed_for(module)
    placement = place_netlist(netlist, device, settings, seed)
    once_placed()
    device.hand_over(module, placement, pins)
    return placement
