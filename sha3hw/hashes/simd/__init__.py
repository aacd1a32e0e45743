"""SIMD, versions 1.0 of round 1 and 1.1 of round 2."""

from sha3hw.describe import (
    ADDERS,
    Count,
    Hash,
    Machine,
    Padding,
    Preset,
    Settings,
    stages,
    unroll,
)
from sha3hw.hashes.simd.machine import SimdMachine
from sha3hw.hashes.simd.steps import STEPS

PARAMETERS = (unroll([1, 2, 4], "steps"), stages(lambda earlier: 8 // earlier["unroll"]), ADDERS)

PRESETS = {
    "smh": Preset("the same as gmu", {"unroll": 4}),
    "mmh": Preset("four stages, about one for each step", {"unroll": 4, "stages": 4}),
    "tillich": Preset("Tillich et al.: a step a cycle"),
    "gmu": Preset("Rogawski et al.: four steps a cycle", {"unroll": 4}),
}


class Simd(Hash):
    title = "SIMD"
    rounds = STEPS
    parameters = PARAMETERS
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        size = 64 if digest_bits <= 256 else 128
        self.padding = Padding(8 * size, marker="", trailer=(Count(8, "little"), bytes(size - 8)))

    def machine(self, settings: Settings) -> Machine:
        version = "1.0" if self.family == "simd-r1" else "1.1"
        return SimdMachine(version, self.digest_bits, settings["unroll"], settings["adders"])
