"""Hamsi, as in round 2, with the corrected initial value of Hamsi-224."""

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
from sha3hw.hashes.hamsi.machine import HamsiMachine


class Hamsi(Hash):
    title = "Hamsi"

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        block_bits, self.rounds = (32, 3) if digest_bits <= 256 else (64, 6)
        self.padding = Padding(block_bits, trailer=(Count(8, "big"),))
        self.parameters = (unroll(divisors(self.rounds)), stages(4))
        self.presets = {
            "smh": Preset("as `gmu`"),
            "mmh": Preset("two stages", {"stages": 2}),
            "tillich": Preset("Tillich et al.: three rounds a cycle", {"unroll": 3}),
            "gmu": Preset("Rogawski et al.: one round a cycle"),
        }

    def machine(self, settings: Settings) -> Machine:
        block_bits = self.padding.block_bits
        return HamsiMachine(self.digest_bits, block_bits, self.rounds, settings["unroll"])
