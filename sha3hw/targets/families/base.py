"""What a family of devices must say about itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from sha3hw.errors import StageFailure
from sha3hw.netlist import TOP, Bit, Cell, Module, cell_counts
from sha3hw.targets import scripts
from sha3hw.tools.programs import Tool

if TYPE_CHECKING:
    from sha3hw.targets import Target

CAPACITY_KEYS = ("device", "luts", "ffs", "dsps", "brams")
PARITY_4 = f"{0x6996:016b}"
BOTH_ROUTERS = ("router1", "router2")
"""The first finds the faster routes, but never finishes a wide network of adders."""


def assign_pins(target: Target, ports: Sequence[str]) -> list[tuple[str, str]]:
    if len(ports) > len(target.pins):
        raise StageFailure("error", f"the harness needs {len(ports)} `pins` in the target")
    return list(zip(ports, target.pins, strict=False))


@dataclass(frozen=True)
class Resources:
    """The core alone. Standard cells have no LUTs, and their area is in gate equivalents."""

    luts: int | None
    ffs: int
    area: int
    area_unit: str
    dsps: int = 0
    brams: int = 0
    cells: dict[str, int] = field(default_factory=dict)
    logic_levels: int | None = None
    mhz_estimate: float | None = None
    """Never a measured frequency."""


class Family:
    """Synthesis and counting. The defaults are for slices of two LUT4 and two flip-flops."""

    title: str
    area_unit = "slices"
    counted = "a slice is two LUT4 and two flip-flops"
    keys: tuple[str, ...] = CAPACITY_KEYS
    recipe_names: tuple[str, ...] = (*scripts.LUT_RECIPES, scripts.STOCK)
    router: Tool | None = None
    models = ""
    """Yosys's simulation models of the family's cells."""
    models_have_delays = False

    lut_costs: ClassVar[Mapping[str, int]] = {}
    block_ram_costs: ClassVar[Mapping[str, int]] = {}
    flip_flop_prefixes: tuple[str, ...] = ()
    dsp_prefixes: tuple[str, ...] = ()
    free_cells: tuple[str, ...] = ()
    """Constants, and what a slice has beside its LUTs. Any other cell must have a price."""
    slice_luts = 2
    slice_ffs = 2

    def stock_command(self, target: Target) -> str:
        """Yosys's own script for the family, with nothing inferred that is not counted as area."""
        raise NotImplementedError

    def commands(self, stock: str) -> list[str]:
        """Our script, which runs parts of the `stock` one by their labels."""
        raise NotImplementedError

    def synthesis_files(self, target: Target, recipe: str) -> dict[str, str]:
        """The script `synth.ys` and whatever it reads beside the core."""
        stock = f"{self.stock_command(target)} -top {TOP}"
        if recipe == scripts.STOCK:
            return {"synth.ys": scripts.yosys_script([stock])}
        return {
            "synth.ys": scripts.yosys_script(self.commands(stock)),
            "adders.v": scripts.ADDER_MAP,
            "map.abc": scripts.abc_script(scripts.LUT_RECIPES[recipe]),
        }

    def shrink(self, module: Module, target: Target) -> None:
        """Trade cells of the kind that sets the area for others, where Yosys has not."""

    def count(self, module: Module, target: Target) -> Resources:
        cells = cell_counts(module)
        priced = {*self.lut_costs, *self.block_ram_costs, *self.free_cells}
        for kind in sorted(cells.keys() - priced):
            if not kind.startswith(self.flip_flop_prefixes + self.dsp_prefixes):
                reason = f"the netlist has a `{kind}`, which has no price on {self.title}"
                raise StageFailure("error", reason)
        luts = sum(self.lut_costs.get(kind, 0) * n for kind, n in cells.items())
        luts += self.hidden_luts(module)
        ffs = sum(n for kind, n in cells.items() if kind.startswith(self.flip_flop_prefixes))
        return Resources(
            luts=luts,
            ffs=ffs,
            area=self.area(module, luts, ffs),
            area_unit=self.area_unit,
            dsps=sum(n for kind, n in cells.items() if kind.startswith(self.dsp_prefixes)),
            brams=sum(self.block_ram_costs.get(kind, 0) * n for kind, n in cells.items()),
            cells=cells,
        )

    def hidden_luts(self, module: Module) -> int:
        """LUTs that the netlist does not show, but that its carry cells occupy."""
        return 0

    def area(self, module: Module, luts: int, ffs: int) -> int:
        return max(-(-luts // self.slice_luts), -(-ffs // self.slice_ffs))


class RoutedFamily(Family):
    """A family that nextpnr covers, with the few cells that the harness is made of."""

    router: Tool
    placements: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "default": (),
        "spread": ("--placer-heap-beta", "0.6"),
        "timing": ("--placer-heap-timingweight", "30", "--placer-heap-critexp", "4"),
    }
    """Settings of nextpnr's own placer, by name. With one named `nextpnr`, ours is the default."""
    routers: tuple[str, ...] = ()
    """Those of nextpnr that try in turn to route our placement, unless ours does."""
    retries: tuple[tuple[str, ...], ...] = (("--placer-heap-beta", "0.45"),)
    """What is tried after the router has stalled."""

    def device_arguments(self, target: Target) -> list[str]:
        raise NotImplementedError

    def pin_files(self, target: Target, ports: Sequence[str]) -> dict[str, str]:
        """The constraint files that `device_arguments` names."""
        return {}

    def flip_flop(self, clock: Bit, data: Bit, output: Bit) -> Cell:
        raise NotImplementedError

    def parity(self, inputs: Sequence[Bit], output: Bit) -> Cell:
        """The XOR of four nets, on the LUT's inputs in order."""
        raise NotImplementedError

    def expose_to_timer(self, top: Module, new_net: Callable[[], int]) -> None:
        """Replace cells of the harnessed netlist by equals, where nextpnr would not time them."""

    def constant(self, value: str, output: Bit) -> Cell | None:
        """A cell that drives "0" or "1", unless nextpnr takes constants as they are."""
        return None

    def pad(self, direction: str, source: Bit, sink: Bit) -> Cell | None:
        """An input or output buffer, unless nextpnr adds them itself."""
        return None
