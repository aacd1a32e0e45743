"""Blue Midnight Wish, with the tweak of round 2."""

from sha3hw.describe import (
    ADDERS,
    Count,
    Hash,
    Machine,
    Padding,
    Parameter,
    Preset,
    Settings,
    stages,
    unroll,
)
from sha3hw.hashes.bmw.machines import SharedAdders, Unrolled

PARAMETERS = (
    Parameter(
        "datapath", "the whole compression function, or one word a cycle", ("whole", "shared")
    ),
    unroll([1]),
    stages(lambda earlier: 36 if earlier["datapath"] == "whole" else 1),
    ADDERS,
)

PRESETS = {
    "smh": Preset("Akin et al.: the compression function in one cycle"),
    "mmh": Preset(
        "Akin et al.: a stage each for f0, the 16 words of f1, and f2",
        {"stages": 18},
        cuts=("f0", *(f"q{j}" for j in range(16, 32))),
    ),
    "tillich": Preset("Tillich et al.: the compression function in one cycle"),
    "gmu": Preset("Rogawski et al.: the compression function in one cycle"),
    "shared-adders": Preset("Tillich et al.: the small core", {"datapath": "shared"}),
}


class Bmw(Hash):
    title = "BMW"
    rounds = 1
    parameters = PARAMETERS
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        self.padding = Padding(512 if digest_bits <= 256 else 1024, trailer=(Count(8, "little"),))

    def machine(self, settings: Settings) -> Machine:
        kind = Unrolled if settings["datapath"] == "whole" else SharedAdders
        return kind(self.digest_bits, settings["adders"])
