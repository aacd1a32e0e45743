"""Grøstl-0 of rounds 1 and 2, and the Grøstl of round 3."""

from sha3hw.describe import (
    Count,
    Hash,
    Machine,
    Padding,
    Parameter,
    Preset,
    Settings,
    divisors,
    stages,
    unroll,
)
from sha3hw.hashes.aes import SBOX, STAGES_PER_ROUND
from sha3hw.hashes.groestl.machines import Shared, SideBySide

PRESETS = {
    "smh": Preset("as `gmu`"),
    "mmh": Preset("two stages for each half of the shared round", {"stages": 2}),
    "tillich": Preset("Tillich et al.: Wolkerstorfer's S-box", {"sbox": "wolkerstorfer"}),
    "gmu": Preset("Rogawski et al.: P and Q share a round of two halves"),
}


def _is_shared(settings: Settings) -> bool:
    return settings["datapath"] == "shared"


class Groestl(Hash):
    title = "Grøstl"
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        block_bits, self.rounds = (512, 10) if digest_bits <= 256 else (1024, 14)
        self.padding = Padding(block_bits, trailer=(Count(8, "big", "blocks"),))
        self.parameters = (
            Parameter("datapath", "one round for P and Q, or one each", ("shared", "parallel")),
            unroll(lambda earlier: [1] if _is_shared(earlier) else divisors(self.rounds)),
            stages(lambda earlier: STAGES_PER_ROUND // (2 if _is_shared(earlier) else 1)),
            SBOX,
        )

    def machine(self, settings: Settings) -> Machine:
        kind = Shared if _is_shared(settings) else SideBySide
        return kind(self.digest_bits, self.rounds, self.family == "groestl", settings)
