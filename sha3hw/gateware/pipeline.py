"""Builds a staged graph in Amaranth. A cut registers exactly the bits that are needed after it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from sha3hw.describe.graph import CONSTANT, Bit, Bits, Node, runs
from sha3hw.describe.words import SELECT

LARGEST_SWITCH = 64
"""Longer tables become read-only memories, which every tool reads faster."""


class Pipeline:
    """Adds the logic to `m`, and leaves it to the caller to clock `transfers`."""

    def __init__(
        self,
        m: Module,
        stage_of: Mapping[Node, int],
        inputs: Mapping[Node, Value],
        outputs: Sequence[Bits],
        stages: int,
    ) -> None:
        self._m = m
        self._names: Counter[str] = Counter()
        self._places: list[dict[Bit, tuple[Value, int]]] = [{} for _ in range(stages)]
        self.transfers: list[list[tuple[Signal, Value]]] = [[] for _ in range(stages - 1)]
        """For each cut, its registers and what they take."""

        needed_until: dict[Bit, int] = defaultdict(int)
        uses = [(stage, node.operands) for node, stage in stage_of.items()]
        for stage, operands in [*uses, (stages - 1, outputs)]:
            for bits in operands:
                for bit in bits:
                    needed_until[bit] = max(needed_until[bit], stage)

        for node, stage in stage_of.items():
            name = self._name(node)
            value = self._build(node, stage, name) if node.operation else inputs[node]
            bits = tuple((node, index) for index in range(node.width))
            self._place(stage, bits, value)
            while bits := tuple(bit for bit in bits if needed_until[bit] > stage):
                register = Signal(len(bits), name=f"{name}_s{stage + 1}", reset_less=True)
                self.transfers[stage].append((register, self.value(bits, stage)))
                stage += 1
                self._place(stage, bits, register)

    def _name(self, node: Node) -> str:
        if node.operation is None:
            return node.label
        stem = node.label or node.operation.name
        self._names[stem] += 1
        return f"{stem}_{self._names[stem] - 1}"

    def _place(self, stage: int, bits: Bits, value: Value) -> None:
        self._places[stage].update((bit, (value, index)) for index, bit in enumerate(bits))

    def value(self, bits: Bits, stage: int) -> Value:
        """These bits as the given stage sees them."""
        places = self._places[stage]
        parts: list[Value] = []
        for source, start, width, repeated in runs(
            bit if bit[0] is CONSTANT else places[bit] for bit in bits
        ):
            if source is CONSTANT:
                fixed = Const(start * (2**width - 1) if repeated else 0b10 >> start, width)
                if parts and isinstance(parts[-1], Const):
                    fixed = Const.cast(Cat(parts.pop(), fixed))
                parts.append(fixed)
            elif repeated:
                parts.append(source[start].replicate(width))
            else:
                parts.append(source if width == len(source) else source[start : start + width])
        return parts[0] if len(parts) == 1 else Cat(parts)

    def _build(self, node: Node, stage: int, name: str) -> Signal:
        m, operation = self._m, node.operation
        assert operation is not None
        operands = [self.value(bits, stage) for bits in node.operands]
        # Amaranth writes an expression out once per use, so every node gets a signal.
        result = Signal(node.width, name=name)
        if operation.build:
            m.d.comb += result.eq(operation.build(m, *operands))
        elif operation is SELECT:
            m.d.comb += result.eq(Mux(*operands))
        elif operation.table is None:
            m.d.comb += result.eq(operation.compute(*operands))
        elif len(operation.table) > LARGEST_SWITCH:
            rom = Memory(shape=node.width, depth=len(operation.table), init=operation.table)
            m.submodules[f"{name}_rom"] = rom
            port = rom.read_port(domain="comb")
            m.d.comb += [port.addr.eq(operands[0]), result.eq(port.data)]
        else:
            with m.Switch(operands[0]):
                for index, entry in enumerate(operation.table):
                    with m.Case(index):
                        m.d.comb += result.eq(entry)
        return result
