"""Several whole cores behind one interface."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from sha3hw.gateware.core import Outlook


class Copies(wiring.Component):
    """Deals each new message to a core that is free. The cores' tags must be wide enough for all.

    Whose turn it is at the block ports is decided a cycle ahead, from each core's outlook. A core
    that wants its next block goes before one that could start a message. Once the source has
    declined, the other cores get their turn before it asks again.
    """

    def __init__(self, cores: Sequence[Any]) -> None:
        self._cores = cores
        self._outlooks: list[Outlook] = [core.look_ahead() for core in cores]
        super().__init__(cores[0].signature)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        for number, core in enumerate(self._cores):
            m.submodules[f"copy{number}"] = core
            for name, member in self.signature.members.items():
                if member.flow == wiring.In and name not in ("block_valid", "digest_ready"):
                    m.d.comb += getattr(core, name).eq(getattr(self, name))
        self._deal_blocks(m)
        self._collect_digests(m)
        return m

    def _of_each(self, port: str) -> list[Value]:
        return [getattr(core, port) for core in self._cores]

    def _deal_blocks(self, m: Module) -> None:
        turn, resumer, starter, declined, stuck, asking = (
            Signal(len(self._cores), name=name)
            for name in ("turn", "resumer", "starter", "declined", "stuck", "asking")
        )
        asked = Signal()
        resuming = Cat(self._of_each("block_resume"))
        resumes, starts = map(Cat, zip(*self._outlooks, strict=True))
        m.d.comb += [
            turn.eq(resumer | Mux(asked, 0, starter)),
            stuck.eq(resuming & (~turn | declined)),
            asking.eq((resuming & ~turn | resumes) & ~declined),
            Cat(self._of_each("block_valid")).eq(Mux(self.block_valid, turn, 0)),
        ]
        refused = Mux(self.block_valid, 0, resuming)
        # Joining these after their registers keeps the choice no deeper than most rounds.
        m.d.sync += [
            resumer.eq(_lowest(asking)),
            asked.eq(asking.any()),
            starter.eq(_lowest(starts & ~stuck)),
            declined.eq(turn & refused | ~turn & Mux(asked, declined, 0)),
        ]
        for port in ("block_ready", "block_resume", "block_wanted"):
            for bit, wire in enumerate(getattr(self, port)):
                m.d.comb += wire.eq((turn & Cat(each[bit] for each in self._of_each(port))).any())

    def _collect_digests(self, m: Module) -> None:
        # The choice is registered, since it steers a multiplexer as wide as the digest.
        reading = Signal(range(len(self._cores)))
        for port in ("digest_data", "digest_last", "digest_tag", "digest_valid"):
            m.d.comb += getattr(self, port).eq(_pick(m, self._of_each(port), reading))
        for number, core in enumerate(self._cores):
            m.d.comb += core.digest_ready.eq(self.digest_ready & (reading == number))
            with m.If(~self.digest_valid & core.digest_valid):
                m.d.sync += reading.eq(number)


def _lowest(requests: Value) -> Value:
    return Cat(bit & ~requests[:place].any() for place, bit in enumerate(requests))


def _pick(m: Module, words: Sequence[Value], index: Value) -> Value:
    """A tree of multiplexers, each of four words in two four-input LUTs a bit, not three."""
    if len(words) == 1:
        return words[0]
    picked = [_of_four(m, words[at : at + 4], index[:2]) for at in range(0, len(words), 4)]
    return _pick(m, picked, index[2:])


def _of_four(m: Module, words: Sequence[Value], index: Value) -> Value:
    first, second = (Signal(len(words[0]), name="picked") for _ in range(2))
    lower = Mux(index[0], words[1], words[0]) if len(words) > 1 else words[0]
    if len(words) < 4:
        m.d.comb += second.eq(Mux(index[1], words[2], lower) if len(words) == 3 else lower)
        return second
    # For the upper two words, the first LUT passes on the index's low bit.
    m.d.comb += [
        first.eq(Mux(index[1], index[0].replicate(len(first)), lower)),
        second.eq(Mux(index[1], first & words[3] | ~first & words[2], first)),
    ]
    return second
