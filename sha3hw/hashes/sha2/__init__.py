"""SHA-224, SHA-256, SHA-384 and SHA-512 of FIPS 180-4."""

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
from sha3hw.hashes.sha2.machines import Plain, Streamed
from sha3hw.hashes.sha2.steps import ROUNDS, word_bits

PARAMETERS = (
    Parameter(
        "datapath",
        "take and chain a word at a time beside the rounds, or all at once in cycles of their own",
        ("streamed", "plain"),
    ),
    unroll([1, 2, 4, 8]),
    stages(4),
    ADDERS,
)

PRESETS = {
    "smh": Preset("the same as gmu"),
    "mmh": Preset("two stages of adders", {"stages": 2}),
    "tillich": Preset(
        "Tillich et al.: a cycle each to load and to chain, and carry-save adders",
        {"datapath": "plain", "adders": "carry-save"},
    ),
    "gmu": Preset("Rogawski et al.: a round a cycle, and the block a word at a time"),
}


class Sha2(Hash):
    title = "SHA-2"
    parameters = PARAMETERS
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        width = word_bits(digest_bits)
        self.rounds = ROUNDS[width]
        self.padding = Padding(16 * width, trailer=(Count(width // 4, "big"),))

    def machine(self, settings: Settings) -> Machine:
        kind = Streamed if settings["datapath"] == "streamed" else Plain
        return kind(self.digest_bits, settings["unroll"], settings["adders"])
