"""A placer for the Lattice ECP5 that leaves nextpnr to pack and to route.

The package imports nothing from the rest of sha3hw, so that it can be shipped beside an exported
core, and it loads numpy only when it places.
"""

from typing import Any

from .settings import SETTINGS, Placement, PlacerSettings, Unplaceable

__all__ = ["REVISION", "SETTINGS", "Placement", "PlacerSettings", "Unplaceable", "place"]

REVISION = 2
"""Goes up whenever the same netlist, settings and seed give another placement."""


def place(
    netlist: dict[str, Any], device: str, settings: PlacerSettings | None = None, seed: int = 1
) -> Placement:
    """Bind every cell of the JSON that `nextpnr-ecp5 --pack-only --write` wrote, in place.

    `device` is "25k", "45k" or "85k". After `Unplaceable` the netlist is as it was.
    """
    from .stages import run_stages

    return run_stages(netlist, device, settings or PlacerSettings(), seed)
