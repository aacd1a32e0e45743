"""Lattice ECP5 and Nexus, which share one Yosys script."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from sha3hw.netlist import Bit, Cell, make_cell
from sha3hw.targets import scripts
from sha3hw.targets.families.base import (
    BOTH_ROUTERS,
    CAPACITY_KEYS,
    PARITY_4,
    RoutedFamily,
    assign_pins,
)
from sha3hw.tools import programs

if TYPE_CHECKING:
    from sha3hw.targets import Target


def _commands(
    stock: str, name: str, memories: list[str], carry_map: str, cell_map: str
) -> list[str]:
    return [
        *scripts.read_cells(f"+/lattice/cells_sim_{name}.v", f"+/lattice/cells_bb_{name}.v"),
        *scripts.WORD_LEVEL,
        *scripts.CARRY_CHAINS,
        *memories,
        *scripts.to_gates(carry_map),
        f"{stock} -run map_ffs:map_luts",
        *scripts.map_luts(4),
        f"techmap -map +/lattice/{cell_map} t:$lut",
        "opt_clean",
    ]


class Ecp5(RoutedFamily):
    title = "Lattice ECP5"
    keys = ("device", "package", "speed")
    router = programs.NEXTPNR_ECP5
    models = "+/ecp5/cells_sim.v"
    lut_costs: ClassVar[Mapping[str, int]] = {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6}
    block_ram_costs: ClassVar[Mapping[str, int]] = {"DP16KD": 1, "PDPW16KD": 1}
    flip_flop_prefixes = ("TRELLIS_FF",)
    dsp_prefixes = ("MULT18X18",)
    free_cells = ("PFUMX", "L6MUX21")
    placements: ClassVar[Mapping[str, tuple[str, ...]]] = {"nextpnr": ()}

    def stock_command(self, target: Target) -> str:
        return "synth_ecp5 -nobram -nodsp"

    def commands(self, stock: str) -> list[str]:
        memories = [f"{stock} -run map_ram:map_ffram"]
        return _commands(
            stock, "ecp5", memories, "-map +/lattice/arith_map_ccu2c.v", "cells_map_trellis.v"
        )

    def device_arguments(self, target: Target) -> list[str]:
        device = [f"--{target.device}", "--package", target.package, "--speed", target.speed]
        return [*device, "--lpf-allow-unconstrained"]

    def flip_flop(self, clock: Bit, data: Bit, output: Bit) -> Cell:
        settings = {"CEMUX": "1 ", "CLKMUX": "CLK", "LSRMUX": "LSR", "REGSET": "RESET"}
        inputs = {"CLK": clock, "DI": data, "LSR": "0"}
        return make_cell("TRELLIS_FF", inputs, {"Q": output}, GSR="DISABLED", **settings)

    def parity(self, inputs: Sequence[Bit], output: Bit) -> Cell:
        return make_cell(
            "LUT4", dict(zip("ABCD", inputs, strict=True)), {"Z": output}, INIT=PARITY_4
        )


class Nexus(RoutedFamily):
    title = "Lattice Nexus"
    keys = (*CAPACITY_KEYS, "pins")
    router = programs.NEXTPNR_NEXUS
    models = "+/nexus/cells_sim.v"
    lut_costs: ClassVar[Mapping[str, int]] = {
        **{"LUT4": 1, "INV": 1, "WIDEFN9": 2, "CCU2": 2, "DPR16X4": 6}
    }
    block_ram_costs: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys(("DP16K", "PDP16K", "PDPSC16K", "SP16K"), 1)
    }
    flip_flop_prefixes = ("FD1P3",)
    dsp_prefixes = ("MULT",)
    free_cells = ("VHI", "VLO")
    # This placer ignores the density that it is given. Blind to timing, it makes shorter wires.
    placements: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "nextpnr": (),
        "timing": ("--placer-heap-timingweight", "30"),
    }
    retries = (("--no-tmdriv",),)
    routers = BOTH_ROUTERS

    def stock_command(self, target: Target) -> str:
        return "synth_nexus -nobram -nodsp -noiopad"

    def commands(self, stock: str) -> list[str]:
        # LUT RAM only: the maps of the block RAMs take Yosys a quarter of a minute to read.
        memories = [
            "memory_libmap -lib +/lattice/lutrams_nexus.txt",
            "techmap -map +/lattice/lutrams_map_nexus.v",
        ]
        return _commands(
            stock, "nexus", memories, "-map +/lattice/arith_map_nexus.v", "cells_map_nexus.v"
        )

    def device_arguments(self, target: Target) -> list[str]:
        return ["--device", target.device, "--pdc", "pins.pdc", "--router", "router1"]

    def pin_files(self, target: Target, ports: Sequence[str]) -> dict[str, str]:
        lines = (
            f"ldc_set_location -site {{{pin}}} [get_ports {{{port}}}]\n"
            for port, pin in assign_pins(target, ports)
        )
        return {"pins.pdc": "".join(lines)}

    def flip_flop(self, clock: Bit, data: Bit, output: Bit) -> Cell:
        inputs = {"CK": clock, "D": data, "SP": "1", "CD": "0"}
        return make_cell("FD1P3IX", inputs, {"Q": output}, GSR="DISABLED")

    def parity(self, inputs: Sequence[Bit], output: Bit) -> Cell:
        return make_cell(
            "LUT4", dict(zip("ABCD", inputs, strict=True)), {"Z": output}, INIT="0x6996"
        )

    def constant(self, value: str, output: Bit) -> Cell:
        return make_cell("VHI" if value == "1" else "VLO", {}, {"Z": output})

    def pad(self, direction: str, source: Bit, sink: Bit) -> Cell:
        return make_cell("IB" if direction == "input" else "OB", {"I": source}, {"O": sink})
