"""Fugue, as in round 2."""

from sha3hw.describe import (
    Count,
    Hash,
    Machine,
    Padding,
    Preset,
    Settings,
    divisors,
    stages,
    unroll,
)
from sha3hw.hashes.aes import SBOX, STAGES_PER_ROUND
from sha3hw.hashes.fugue.machine import FugueMachine
from sha3hw.hashes.fugue.steps import COLUMN, SHAPES

PRESETS = {
    "smh": Preset("as `gmu`"),
    "mmh": Preset("three stages", {"stages": 3}),
    "tillich": Preset(
        "Tillich et al.: S-boxes as tables, apart from the matrix", {"sbox": "table"}
    ),
    "gmu": Preset("Rogawski et al.: one subround a cycle"),
}


class Fugue(Hash):
    title = "Fugue"
    padding = Padding(COLUMN, marker="", trailer=(Count(8, "big"),))
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        self.rounds = SHAPES[digest_bits].subrounds
        self.parameters = (
            unroll(divisors(self.rounds), "subrounds"),
            stages(STAGES_PER_ROUND),
            SBOX,
        )

    def machine(self, settings: Settings) -> Machine:
        return FugueMachine(self.digest_bits, settings)
