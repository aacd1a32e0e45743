"""The table of interfaces. A new one is a row here, a wrapper and a driver."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sha3hw.describe import Hash
from sha3hw.interfaces.architecture import Architecture
from sha3hw.interfaces.register_map import WORD_BITS


class Sides(NamedTuple):
    wrap: Callable[[Sequence[Any], Architecture], Any]
    """Puts the bus round Amaranth components that have the block interface."""
    driver: Callable[[Architecture], Any]


@dataclass(frozen=True)
class Bus:
    load: Callable[[], Sides]
    """A function, since a wrapper needs Amaranth and naming a design does not."""
    widths: Callable[[Hash], Sequence[int] | Sequence[str]]
    """None for a hash that the bus cannot carry."""
    usual_width: Callable[[Hash], int] = lambda function: 64
    io_ratios: Sequence[int] = (1,)
    overlaps: Sequence[str] = ("no",)
    """The values of `overlap` with one message in flight; the default is first."""
    pads: bool = True
    """It takes raw messages, of whole bytes."""
    has_ids: bool = False
    """It can tell several messages apart."""
    has_modes: bool = True
    has_registers: bool = False


def _block() -> Sides:
    from sha3hw.interfaces.block import wrap
    from sha3hw.interfaces.block_driver import driver

    return Sides(wrap, driver)


def _fifo() -> Sides:
    from sha3hw.interfaces.fifo import wrap
    from sha3hw.interfaces.fifo_driver import driver

    return Sides(wrap, driver)


def _axis() -> Sides:
    from sha3hw.interfaces.axis import wrap
    from sha3hw.interfaces.axis_driver import driver

    return Sides(wrap, driver)


def _axi_lite() -> Sides:
    from sha3hw.interfaces.axi_lite import wrap
    from sha3hw.interfaces.axi_lite_driver import driver

    return Sides(wrap, driver)


def _wishbone() -> Sides:
    from sha3hw.interfaces.wishbone import wrap
    from sha3hw.interfaces.wishbone_driver import driver

    return Sides(wrap, driver)


def _fifo_widths(function: Hash) -> list[int]:
    block_bits = function.padding.block_bits
    fitting = [width for width in (32, 64) if max(block_bits, width) % min(block_bits, width) == 0]
    return [] if function.needs_mode else fitting


def _usual_fifo_width(function: Hash) -> int:
    """As in the table of Rogawski, Homsirikamol and Gaj."""
    block_bits = function.padding.block_bits
    return 32 if block_bits < 64 or (function.family, block_bits) == ("sha2", 512) else 64


BUSES = {
    "block": Bus(_block, lambda function: ("none",), pads=False, has_ids=True),
    "fifo": Bus(
        _fifo,
        _fifo_widths,
        _usual_fifo_width,
        range(1, 32 + 1),
        overlaps=("no", "yes"),
        pads=False,
        has_modes=False,
    ),
    "axis": Bus(
        _axis, lambda function: range(8, 1024 + 1, 8), overlaps=("yes", "no"), has_ids=True
    ),
    "axi-lite": Bus(_axi_lite, lambda function: (WORD_BITS,), has_registers=True),
    "wishbone": Bus(_wishbone, lambda function: (WORD_BITS,), has_registers=True),
}


def bus_named(interface: str) -> Bus:
    """A user's core may speak a protocol that is not ours. All of those take padded blocks."""
    return BUSES.get(interface, BUSES["block"])
