"""Rewrites of a mapped ECP5 netlist that make it smaller or faster, and keep what it does.

They run before area is counted and know nothing of the placement.
"""

from dataclasses import dataclass

from sha3hw.netlist import Module

from .carry_pins import put_late_operands_last
from .cloning import clone_wide_drivers
from .delay_lines import store_delay_lines
from .editing import Editor
from .flattening import flatten_before_clones

__all__ = ["REVISION", "Tuning", "tune"]

REVISION = 6
"""Goes up whenever the same netlist is rewritten in another way."""


@dataclass(frozen=True)
class Tuning:
    rams: int
    clones: int


def tune(module: Module) -> Tuning:
    """Rewrite one flat module of Yosys's JSON in place. Its ports stay as they are."""
    editor = Editor(module)
    rams = store_delay_lines(editor)
    put_late_operands_last(editor)
    clones = clone_wide_drivers(editor)
    flatten_before_clones(editor)
    return Tuning(rams, clones)
