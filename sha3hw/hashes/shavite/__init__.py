"""SHAvite-3 without salt, as round 2 specifies it and as its reference code computes it."""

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
from sha3hw.hashes.shavite.machine import ShaviteMachine
from sha3hw.hashes.shavite.steps import UNIT, shape_of

PRESETS = {
    "smh": Preset("as `gmu`"),
    "mmh": Preset("three stages", {"stages": 3}),
    "tillich": Preset("Tillich et al.: S-boxes as tables", {"sbox": "table"}),
    "gmu": Preset("Rogawski et al.: one AES round a cycle"),
}


class Shavite(Hash):
    title = "SHAvite-3"
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        shape = shape_of(digest_bits)
        self.rounds = shape.rounds
        trailer = (Count(8 * shape.branches, "little"), digest_bits.to_bytes(2, "little"))
        self.padding = Padding(UNIT * shape.block_units, trailer=trailer)
        self.parameters = (
            unroll(divisors(shape.depth), "AES rounds"),
            stages(STAGES_PER_ROUND),
            SBOX,
        )

    def machine(self, settings: Settings) -> Machine:
        return ShaviteMachine(self.digest_bits, self.family == "shavite-r2ref", settings)
