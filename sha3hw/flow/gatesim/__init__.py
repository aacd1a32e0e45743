"""Simulating a flat netlist of any family's cells, with numpy alone."""

from sha3hw.flow.gatesim.lowering import lower, unmodelled
from sha3hw.flow.gatesim.machine import GateSimulator

__all__ = ["GateSimulator", "lower", "unmodelled"]
