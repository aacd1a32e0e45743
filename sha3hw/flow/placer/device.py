"""The geometry of the ECP5 devices, in nextpnr's coordinates and names."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .settings import Unplaceable

Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

SLOTS = 8
"""A logic tile has four slices of two slots, and a slot has one LUT4 and one flip-flop."""


@dataclass(frozen=True)
class Device:
    name: str
    width: int
    height: int
    hard_rows: tuple[int, ...]
    """Rows of block RAM and multipliers. Wires cross them, but they hold no logic."""
    pin_columns: tuple[int, ...]
    """Columns of the top edge with a pair of pads that the CABGA381 package bonds."""

    def logic_tiles(self) -> NDArray[np.bool_]:
        """Indexed [x, y], like every map of the chip in this package."""
        logic = np.zeros((self.width, self.height), bool)
        logic[2:-2, 2:-2] = True
        logic[:, list(self.hard_rows)] = False
        return logic


_LEFT_PINS = (4, 6, 9, 11, 13, 15, 18, 20)
# fmt: off
DEVICES = {
    "25k": Device("25k", 73, 51, (13, 25, 37), (
        *_LEFT_PINS, 22, 24, 27, 29, 33, 35, 38, 40, 42, 44, 47, 49, 51, 53, 56, 58, 60, 62, 65, 67,
    )),
    "45k": Device("45k", 91, 72, (10, 22, 34, 46, 58), (
        *_LEFT_PINS, 27, 29, 31, 36, 38, 42, 44, 47, 49, 51, 53, 56, 67, 69, 71, 74, 76, 78, 80, 83,
    )),
    "85k": Device("85k", 127, 96, (10, 22, 34, 46, 58, 70, 82), (
        *_LEFT_PINS, 54, 56, 58, 63, 65, 69, 71, 74, 76, 78, 80, 83, 103, 105, 107, 110, 112, 114,
        116, 119, 121,
    )),
}
# fmt: on


def find_device(name: str) -> Device:
    if name not in DEVICES:
        raise Unplaceable(f"unknown device `{name}`; the placer knows {', '.join(DEVICES)}")
    return DEVICES[name]


def slot_bel(x: int, y: int, slot: int, part: str) -> str:
    """The name of a slot's LUT (`part` is "K") or flip-flop ("FF")."""
    return f"X{x}/Y{y}/SLICE{'ABCD'[slot // 2]}.{part}{slot % 2}"


def bel_tile(bel: str) -> tuple[int, int]:
    found = re.match(r"X(\d+)/Y(\d+)/", bel)
    if not found:
        raise Unplaceable(f"`{bel}` is not the name of a place on an ECP5")
    return int(found[1]), int(found[2])
