"""Runs benches on Amaranth's own simulator."""

from collections.abc import Callable
from typing import Any

from amaranth.hdl import Cat, Signal
from amaranth.lib import wiring
from amaranth.sim import Simulator

from sha3hw.gateware.elaborate import with_clocks
from sha3hw.sim.pins import Pins, T


class AmaranthSimulator:
    def __init__(self, component: wiring.Component) -> None:
        fragment, self._signals, _ = with_clocks(component)
        self._simulator = Simulator(fragment)
        self._used = False
        self._bench: Callable[[Pins], Any]
        self._result: Any = None

    async def _testbench(self, context: Any) -> None:
        self._result = self._bench(_Pins(context, self._signals))

    def run(self, bench: Callable[[Pins], T]) -> T:
        self._bench = bench
        if self._used:
            self._simulator.reset()
        else:
            self._simulator.add_testbench(self._testbench)
        self._used = True
        self._simulator.run()
        return self._result


class _Pins:
    def __init__(self, context: Any, signals: dict[str, Signal]) -> None:
        self._context, self._signals = context, signals

    def set(self, port: str, value: int) -> None:
        self._context.set(self._signals[port], value)

    def get(self, port: str) -> int:
        return self._context.get(self._signals[port])

    def tick(self, *clocks: str) -> None:
        edges = Cat(self._signals[clock] for clock in clocks or ("clk",))
        self._context.set(edges, (1 << len(edges)) - 1)
        self._context.set(edges, 0)
