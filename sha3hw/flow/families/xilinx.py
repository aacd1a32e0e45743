"""The Xilinx families of the papers. No packaged open router covers them: they give area only."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from sha3hw.flow import scripts
from sha3hw.flow.families.base import Family
from sha3hw.flow.netlist import Bit, Module, drivers

if TYPE_CHECKING:
    from sha3hw.flow.targets import Target

_ONE_LUT = (*(f"LUT{size}" for size in range(1, 7)), "LUT6_2", "INV", "SRL16E", "SRLC16E")


class XilinxLut4(Family):
    models = "+/xilinx/cells_sim.v"
    lut_size = 4
    lut_costs: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys((*_ONE_LUT, "RAM16X1S"), 1),
        **{"RAM16X1D": 2, "RAM32X1S": 2, "RAM32X1D": 4, "RAM64X1S": 4, "RAM64X1D": 8},
        "RAM128X1S": 8,
    }
    block_ram_costs: ClassVar[Mapping[str, int]] = {
        "RAMB16": 1,
        **{f"RAMB16_S{a}": 1 for a in (1, 2, 4, 9, 18, 36)},
        **{f"RAMB16_S{a}_S{b}": 1 for a in (1, 2, 4, 9, 18, 36) for b in (1, 2, 4, 9, 18, 36)},
    }
    flip_flop_prefixes = ("FD",)
    dsp_prefixes = ("DSP48", "MULT18X18")

    def __init__(self, title: str, yosys_name: str) -> None:
        self.title = f"Xilinx {title}"
        self.yosys_name = yosys_name

    def stock_command(self, target: Target) -> str:
        return f"synth_xilinx -family {self.yosys_name} -flatten -nobram -nodsp -noiopad -noclkbuf"

    def commands(self, stock: str) -> list[str]:
        maps = "-map +/xilinx/lut_map.v -map +/xilinx/cells_map.v"
        return [
            *scripts.read_cells(self.models),
            *scripts.WORD_LEVEL,
            *scripts.CARRY_CHAINS,
            *self.map_memories(stock),
            *scripts.to_gates(f"-map +/xilinx/arith_map.v -D LUT_SIZE={self.lut_size}"),
            f"{stock} -run map_ffs:map_luts",
            "opt_expr -mux_undef -noclkinv",
            "simplemap",
            *scripts.map_luts(self.lut_size),
            "xilinx_srl -fixed -minlen 3",
            f"techmap {maps} -D LUT_WIDTH={self.lut_size}",
            "opt_clean",
        ]

    def map_memories(self, stock: str) -> list[str]:
        return [f"{stock} -run map_memory:map_ffram"]

    def hidden_luts(self, module: Module) -> int:
        """A carry bit takes its select from its own LUT, if only as a wire through it."""
        selects: list[Bit] = []
        sums: set[tuple[Bit, Bit]] = set()
        carries: set[tuple[Bit, Bit]] = set()
        for cell in module["cells"].values():
            wires = cell["connections"]
            if cell["type"] == "CARRY4":
                selects += [bit for bit in wires["S"] if isinstance(bit, int)]
            elif cell["type"] == "MUXCY":
                carries.add((*wires["CI"], *wires["S"]))
            elif cell["type"] == "XORCY":
                sums.add((*wires["CI"], *wires["LI"]))
        selects += [select for _, select in carries | sums]
        driver = drivers(module)
        shared = {bit for bit in selects if bit in driver and driver[bit]["type"] in _ONE_LUT}
        return len(selects) - len(shared)


class Virtex5(XilinxLut4):
    area_unit = "Virtex-5 slices"
    counted = "a Virtex-5 slice is four LUT6 and four flip-flops"
    lut_size = 6
    slice_luts = 4
    slice_ffs = 4
    lut_costs: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys((*_ONE_LUT, "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
        **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
        **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    }
    block_ram_costs: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys(("RAMB18", "RAMB18SDP", "RAMB18E1"), 1),
        **dict.fromkeys(("RAMB36", "RAMB36SDP", "RAMB36E1"), 2),
    }

    def map_memories(self, stock: str) -> list[str]:
        """LUT RAM only: the maps of the block RAMs are slow to read."""
        return [
            "memory_libmap -logic-cost-rom 0.015625 -lib +/xilinx/lutrams_xc5v.txt",
            "techmap -map +/xilinx/lutrams_xc5v_map.v",
        ]


class Series7(Virtex5):
    area_unit = "7-series slices"
    counted = "a 7-series slice is four LUT6 and eight flip-flops"
    slice_ffs = 8
