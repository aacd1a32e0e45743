"""The buses that a design can be wrapped in."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sha3hw.describe import Hash, Message, Parameter
from sha3hw.sim.pins import Pins
from sha3hw.sim.traffic import Outcome, Traffic

if TYPE_CHECKING:
    from amaranth.lib import wiring

    from sha3hw.design import Design

Driver = Callable[[Pins, Sequence[Message], Traffic], list[Outcome]]


def parameters(function: Hash) -> list[Parameter]:
    return [Parameter("interface", "the bus around the core", ("block",))]


def component(design: "Design") -> "wiring.Component":
    from sha3hw.gateware.copies import Copies
    from sha3hw.gateware.core import tag_bits
    from sha3hw.gateware.ring import Ring

    stages, messages, copies = (int(design.parameters[k]) for k in ("stages", "messages", "copies"))
    machine, tag_width = design.machine(), tag_bits(design.messages)
    rings = [
        Ring(machine, stages, design.cuts, messages, tag_width=tag_width) for _ in range(copies)
    ]
    return rings[0] if copies == 1 else Copies(rings)


def driver(design: "Design") -> Driver:
    from sha3hw.sim.block_driver import BlockDriver

    return BlockDriver(design.function, design.machine(), design.messages)


def takes_whole_bytes(design: "Design") -> bool:
    return False
