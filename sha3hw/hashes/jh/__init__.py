"""JH, with the 35.5 rounds of round 2 or the 42 of round 3."""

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
from sha3hw.hashes.jh.machine import BLOCK_BITS, JhMachine

MOST_UNROLLED = 7

PRESETS = {
    "smh": Preset("as `gmu`"),
    "mmh": Preset("a cut after the S-boxes", {"stages": 2}, cuts=("s_boxes",)),
    "tillich": Preset("Tillich et al.: a cycle for each xor of the block", {"absorb": "cycle"}),
    "gmu": Preset("Rogawski et al.: one round a cycle"),
}


class Jh(Hash):
    title = "JH"
    padding = Padding(BLOCK_BITS, trailer=(Count(16, "big"),), trailer_apart=True)
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        self._half_last = family == "jh-r2"
        self.rounds = 36 if self._half_last else 42
        self.parameters = (
            unroll([count for count in divisors(self.rounds) if count <= MOST_UNROLLED]),
            stages(4),
            Parameter(
                "absorb",
                "xor the blocks in with the last round, or in cycles of their own",
                ("round", "cycle"),
                keeps_cuts=True,
            ),
            Parameter(
                "constants", "the rounds' constants", ("generated", "stored"), keeps_cuts=True
            ),
        )

    def machine(self, settings: Settings) -> Machine:
        return JhMachine(self.digest_bits, self.rounds, self._half_last, settings)
