"""A new architecture for a known hash: SHA-3 that takes a block one lane a cycle."""

import hashlib

from sha3hw.describe import (
    Context,
    Hash,
    Machine,
    Message,
    Phase,
    Preset,
    Settings,
    Trip,
    Word,
    cat,
    constants,
    stages,
    unroll,
)
from sha3hw.hashes.keccak import sponge_padding
from sha3hw.hashes.keccak.permutation import LANE, ROUND_CONSTANTS, ROUNDS, keccak_round


class NarrowSponge(Machine):
    def __init__(self, rate: int, digest_bits: int) -> None:
        self.block_bits = rate
        self.digest_bits = digest_bits
        self.initial = {"lane": constants([0] * 25, LANE)}
        self.block = [Phase("absorb", rate // LANE, takes=True), Phase("round", ROUNDS)]
        self.final = [Phase("digest", gives=True)]

    def step(self, trip: Trip, context: Context) -> Context:
        lanes, rate = context["lane"], self.block_bits // LANE
        # The rate's lanes go once round a ring, past the one xor.
        shifted = [*lanes[1:rate], lanes[0] ^ trip.block, *lanes[rate:]]
        permuted = keccak_round(lanes, trip.at(ROUND_CONSTANTS, 7))
        return {"lane": trip.choose(permuted, absorb=shifted)}

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(context["lane"])[: self.digest_bits]


class NarrowSha3(Hash):
    title = "SHA-3"
    rounds = ROUNDS
    parameters = (unroll([1]), stages(2))

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        self.padding = sponge_padding(25 * LANE - 2 * digest_bits, "01")
        self.presets = {"smh": Preset("one message"), "mmh": Preset("two", {"stages": 2})}

    def machine(self, settings: Settings) -> Machine:
        return NarrowSponge(self.padding.block_bits, self.digest_bits)

    def known_answers(self) -> list[tuple[Message, bytes]]:
        name = f"sha3_{self.digest_bits}"
        return [(Message.of(data), hashlib.new(name, data).digest()) for data in (b"", bytes(300))]
