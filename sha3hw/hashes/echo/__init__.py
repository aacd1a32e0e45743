"""ECHO, with the double pipe and no salt."""

from sha3hw.describe import (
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
from sha3hw.hashes.aes import SBOX, STAGES_PER_ROUND
from sha3hw.hashes.echo.machine import EchoMachine

PARAMETERS = (
    Parameter("lanes", "AES rounds side by side", (4, 8, 16), 16),
    unroll([1, 2], "AES rounds"),
    stages(STAGES_PER_ROUND),
    SBOX,
)

PRESETS = {
    "smh": Preset("as `gmu`"),
    "mmh": Preset("three stages", {"stages": 3}),
    "tillich": Preset(
        "Tillich et al.: a column a cycle, with tables", {"lanes": 4, "sbox": "table"}
    ),
    "gmu": Preset("Rogawski et al.: two cycles of AES rounds, and one to shift and mix"),
}


class Echo(Hash):
    title = "ECHO"
    parameters = PARAMETERS
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        block_bits, self.rounds = (1536, 8) if digest_bits <= 256 else (1024, 10)
        trailer = (digest_bits.to_bytes(2, "little"), Count(16, "little"))
        self.padding = Padding(block_bits, trailer=trailer)

    def machine(self, settings: Settings) -> Machine:
        return EchoMachine(self.digest_bits, self.padding.block_bits, self.rounds, settings)
