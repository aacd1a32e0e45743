"""Several whole cores behind one interface."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring


class Copies(wiring.Component):
    """Deals each new message to a core that is free. The cores' tags must be wide enough for all.

    A core that wants its next block goes before one that could start a message. Once the source
    has declined, the other cores get their turn before it asks again.
    """

    def __init__(self, cores: Sequence[wiring.Component]) -> None:
        self._cores = cores
        super().__init__(cores[0].signature)

    def elaborate(self, platform: Any) -> Module:
        m, cores = Module(), self._cores
        for number, core in enumerate(cores):
            m.submodules[f"copy{number}"] = core
            for name, member in self.signature.members.items():
                if member.flow == wiring.In and name not in ("block_valid", "digest_ready"):
                    m.d.comb += getattr(core, name).eq(getattr(self, name))

        def of_each(port: str) -> list[Value]:
            return [getattr(core, port) for core in cores]

        declined, asking, fed = (Signal(len(cores), name=n) for n in ("declined", "asking", "fed"))
        free = Cat(of_each("block_ready")) & ~Cat(of_each("block_resume"))
        m.d.comb += [
            asking.eq(Cat(of_each("block_resume")) & ~declined),
            fed.eq(Mux(asking.any(), _lowest(asking), _lowest(free))),
            self.block_ready.eq(asking.any() | free.any()),
            self.block_resume.eq(asking.any()),
            Cat(of_each("block_valid")).eq(Mux(self.block_valid, fed, 0)),
        ]
        for number in reversed(range(len(cores))):
            with m.If(asking[number]):
                m.d.comb += self.block_wanted.eq(cores[number].block_wanted)
        m.d.sync += declined.eq(Mux(asking.any(), declined | Mux(self.block_valid, 0, fed), 0))

        # The choice is registered, since it steers a multiplexer as wide as the digest.
        reading = Signal(range(len(cores)))
        for port in ("digest_data", "digest_last", "digest_tag", "digest_valid"):
            m.d.comb += getattr(self, port).eq(Array(of_each(port))[reading])
        for number, core in enumerate(cores):
            m.d.comb += core.digest_ready.eq(self.digest_ready & (reading == number))
            with m.If(~self.digest_valid & core.digest_valid):
                m.d.sync += reading.eq(number)
        return m


def _lowest(requests: Value) -> Value:
    return Cat(bit & ~requests[:place].any() for place, bit in enumerate(requests))
