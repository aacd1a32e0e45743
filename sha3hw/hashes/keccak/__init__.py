"""Keccak in its versions: round 2, round 3, and SHA-3 and SHAKE of FIPS 202."""

from sha3hw.describe import (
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
from sha3hw.hashes.keccak.folded import FoldedSponge
from sha3hw.hashes.keccak.permutation import LANE, ROUNDS
from sha3hw.hashes.keccak.sponge import Sponge


def _absorbing(earlier: Settings) -> tuple[str, ...]:
    return ("cycle", "round") if earlier["fold"] == 1 else ("cycle",)


def _buffering(earlier: Settings) -> tuple[str, ...]:
    # A buffer is loaded one trip ahead, which needs a trip to be ahead in.
    no_trip = (earlier["unroll"], earlier["stages"], earlier["absorb"]) == (ROUNDS, 1, "round")
    return ("no",) if no_trip or earlier["fold"] > 1 else ("no", "yes")


PARAMETERS = (
    Parameter("fold", "cycles for a pass over the 64 slices", divisors(LANE)),
    unroll(lambda earlier: divisors(ROUNDS) if earlier["fold"] == 1 else [1]),
    stages(lambda earlier: 5 if earlier["fold"] == 1 else 1),
    Parameter(
        "absorb",
        "take the block in a cycle of its own, or within a round",
        _absorbing,
        lambda earlier: "cycle" if earlier["stages"] == 1 else "round",
    ),
    Parameter(
        "buffer",
        "register the block and xor it in after χ: more flip-flops, fewer LUTs",
        _buffering,
        lambda earlier: "yes" if earlier["stages"] <= 2 else "no",
    ),
)

PRESETS = {
    "smh": Preset("Akin et al.: one round a cycle, and a cycle to load"),
    "mmh": Preset(
        "Akin et al.: three stages in θ, one for ρ and π, one for χ and ι",
        {"stages": 5},
        cuts=("parity", "effect", "theta", "pi"),
    ),
    "tillich": Preset("Tillich et al.: the block is xored in a cycle of its own", {"buffer": "no"}),
    "gmu": Preset("Rogawski et al.: 24 cycles a block", {"absorb": "round"}),
}


def sponge_padding(rate: int, suffix: str) -> Padding:
    """The suffix that separates domains, then pad10*1."""
    partial_byte = "low" if suffix else "high"
    return Padding(rate, suffix + "1", closing_bit="1", lsb_first=True, partial_byte=partial_byte)


class Keccak(Hash):
    rounds = ROUNDS
    parameters = PARAMETERS
    presets = PRESETS

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        self.title = "SHA-3" if family == "sha3" else "Keccak"
        rate = 25 * LANE - 2 * digest_bits
        if family == "keccak-r2":
            after_marker = bytes([digest_bits // 8, rate // 8, 1])
            self.padding = Padding(rate, after_marker=after_marker, lsb_first=True)
        else:
            self.padding = sponge_padding(rate, "01" if family == "sha3" else "")

    def machine(self, settings: Settings) -> Machine:
        rate = self.padding.block_bits
        if settings["fold"] > 1:
            return FoldedSponge(rate, self.digest_bits, settings["fold"])
        return Sponge(rate, self.digest_bits, settings)


class Shake(Keccak):
    sizes = range(8, 2**20 + 1, 8)
    extendable = True

    def __init__(self, family: str, digest_bits: int) -> None:
        Hash.__init__(self, family, digest_bits)
        self.title = family.upper()
        strength = int(family.removeprefix("shake"))
        self.padding = sponge_padding(25 * LANE - 2 * strength, "1111")
