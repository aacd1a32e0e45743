"""The one controller: a ring of pipeline registers, round which messages travel in turn."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring

from sha3hw.describe.graph import Node, topological
from sha3hw.describe.machine import Machine
from sha3hw.describe.words import Word
from sha3hw.gateware.core import core_signature, tag_bits
from sha3hw.gateware.cuts import assign_stages
from sha3hw.gateware.pipeline import Pipeline
from sha3hw.gateware.sequencer import Loop, Register


class Ring(wiring.Component):
    """A core with the interface of `core_signature`; a single-message core has one stage.

    Each stage holds one slot. The slot in the loop register, which feeds stage 0, has the ports.
    If it lacks its block or its digest is not read, the whole ring waits. An empty slot passes
    on, and has the initial value loaded as it comes round, by the flip-flops' set and reset.

    With `parks`, a message that must wait goes round unchanged instead, and the others go on.
    That costs a multiplexer for each register bit, and a digest that is not read is withdrawn
    until its next turn. With `resets_data`, `rst` also clears the data path, which needs none.
    """

    def __init__(
        self,
        machine: Machine,
        stages: int = 1,
        cuts: Sequence[str] = (),
        messages: int | None = None,
        *,
        tag_width: int | None = None,
        parks: bool = False,
        resets_data: bool = False,
    ) -> None:
        self._stages = stages
        self._messages = messages or stages
        self._parks = parks and stages > 1
        self._resets_data = resets_data
        self._loop = loop = Loop(machine)
        self._registers = _live(loop)
        self._results = [register.next.bits for register in self._registers] + [loop.finishes.bits]
        nodes = topological(self._results)
        self._stage_of = assign_stages(nodes, self._results, stages, cuts)
        tag_width = tag_width or tag_bits(self._messages)
        super().__init__(core_signature(machine, tag_width))

    def elaborate(self, platform: Any) -> Module:
        m, loop, last = Module(), self._loop, self._stages - 1
        steering = {_node(loop.resumes), _node(loop.gives)}
        state = {
            node: Signal(
                node.width,
                name=node.label,
                init=register.initial or 0,
                reset_less=not (self._resets_data or node in steering),
            )
            for register in self._registers
            for node in [_node(register.now)]
        }
        ports = {_node(w): getattr(self, n) for n, w in loop.ports.items() if hasattr(self, n)}
        inputs = state | ports
        pipeline = Pipeline(m, self._stage_of, inputs, self._results, self._stages)
        resumes, gives = state[_node(loop.resumes)], state[_node(loop.gives)]

        offers = [loop.output.bits, loop.is_final_trip.bits]
        outputs = Pipeline(m, dict.fromkeys(topological(offers), 0), inputs, offers, 1)
        vacant = Signal()
        busy = [Signal(name=f"busy_s{stage}") for stage in range(self._stages)]
        tags = [
            Signal(len(self.block_tag), name=f"tag_s{stage}", reset_less=True)
            for stage in range(self._stages)
        ]
        m.d.comb += [
            self.block_ready.eq(vacant | resumes),
            self.block_resume.eq(resumes),
            self.block_wanted.eq(tags[0]),
            self.digest_data.eq(outputs.value(loop.output.bits, 0)),
            self.digest_last.eq(outputs.value(loop.is_final_trip.bits, 0)),
            self.digest_tag.eq(tags[0]),
            self.digest_valid.eq(gives),
        ]

        waits, advance, continues = (Signal(name=n) for n in ("waits", "advance", "continues"))
        m.d.comb += waits.eq(resumes & ~self.block_valid | gives & ~self.digest_ready)
        m.d.comb += advance.eq(1 if self._parks else ~waits)
        parked = self._parked(m, waits)
        occupied = [busy[0] | vacant & self.block_valid, *busy[1:]]
        tagged = [Mux(busy[0], tags[0], self.block_tag), *tags[1:]]
        finishes = pipeline.value(loop.finishes.bits, last) & ~parked[last]
        m.d.comb += continues.eq(occupied[last] & ~finishes)

        with m.If(advance):
            for stage, transfers in enumerate(pipeline.transfers):
                m.d.sync += [busy[stage + 1].eq(occupied[stage]), tags[stage + 1].eq(tagged[stage])]
                m.d.sync += [register.eq(value) for register, value in transfers]
            m.d.sync += [busy[0].eq(continues), tags[0].eq(tagged[last])]
            m.d.sync += vacant.eq(~continues & self._may_start(m, occupied))
            for register in self._registers:
                m.d.sync += state[_node(register.now)].eq(pipeline.value(register.next.bits, last))
            if self._parks:
                self._carry_parked(m, list(state.values()), pipeline, parked)
            with m.If(~continues):
                for register in self._registers:
                    if register.initial is not None:
                        m.d.sync += state[_node(register.now)].eq(register.initial)
        return m

    def _may_start(self, m: Module, occupied: list[Value]) -> Value:
        """Whether the slot that comes round next is one of those that `messages` allows."""
        if self._messages == self._stages:
            return Const(1)
        others = Signal(range(self._stages))
        m.d.comb += others.eq(sum(occupied[:-1]))
        return others < self._messages

    def _parked(self, m: Module, waits: Signal) -> list[Value]:
        if not self._parks:
            return [Const(0)] * self._stages
        parked = [waits, *(Signal(name=f"parked_s{stage}") for stage in range(1, self._stages))]
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise(parked)]
        return [*parked]

    def _carry_parked(
        self, m: Module, state: list[Signal], pipeline: Pipeline, parked: list[Value]
    ) -> None:
        """A parked context borrows the registers of each cut, and more if those are too few."""
        context = Cat(state)
        homes = [context]
        for stage, transfers in enumerate(pipeline.transfers, 1):
            registers = Cat(register for register, _ in transfers)
            lacking = max(0, len(context) - len(registers))
            spare = Signal(lacking, name=f"parking_s{stage}", reset_less=True)
            m.d.sync += spare.eq(homes[-1][len(context) - lacking :])
            homes.append(Cat(registers, spare)[: len(context)])
        for is_parked, (source, home) in zip(parked, pairwise([*homes, context]), strict=True):
            with m.If(is_parked):
                m.d.sync += home.eq(source)


def _node(word: Word) -> Node:
    return word.bits[0][0]


def _live(loop: Loop) -> list[Register]:
    """The registers that the ports depend on, after however many trips."""
    roots = [loop.output, loop.finishes, loop.resumes, loop.gives]
    live: set[Node] = set()
    while roots:
        reached = set(topological(word.bits for word in roots)) - live
        live |= reached
        roots = [register.next for register in loop.registers if _node(register.now) in reached]
    return [register for register in loop.registers if _node(register.now) in live]
