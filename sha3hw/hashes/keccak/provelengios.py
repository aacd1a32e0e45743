"""The data paths of Provelengios et al. that are not a plain round in a loop."""

from collections.abc import Callable

from sha3hw.describe import (
    Context,
    Machine,
    Phase,
    Repeat,
    Trip,
    Word,
    cat,
    constant,
    constants,
    lookup,
    scratch,
    select,
)
from sha3hw.hashes.keccak.dsp import PRIMITIVE, dsp_round
from sha3hw.hashes.keccak.permutation import (
    LANE,
    ROUND_CONSTANTS,
    ROUNDS,
    absorb,
    chi,
    iota,
    pi,
    rho,
    theta,
)

DSP_CYCLES_PER_ROUND = 15
"""Seven blocks in series with two registers each, and the state register."""


class _OneBlockOut(Machine):
    """A sponge whose digest is no longer than its rate."""

    def __init__(self, rate: int, digest_bits: int) -> None:
        self.block_bits, self._digest_bits = rate, digest_bits
        self.initial = {"lane": constants([0] * 25, LANE)}
        self.final = [Phase("digest", gives=True)]

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(context["lane"])[: self._digest_bits]


class TwoCycleSponge(_OneBlockOut):
    """A register between π and χ, with one message: each half of the round rests in turn."""

    def __init__(self, rate: int, digest_bits: int) -> None:
        super().__init__(rate, digest_bits)
        self.initial["pi"] = scratch(25, LANE)
        self.block = [Phase("absorb", takes=True), Repeat(ROUNDS, [Phase("theta"), Phase("chi")])]

    def step(self, trip: Trip, context: Context) -> Context:
        state = context["lane"]
        after = iota(chi(context["pi"]), lookup(ROUND_CONSTANTS, trip.lap, 7))
        return {
            "pi": pi(rho(theta(state))),
            "lane": trip.choose(after, absorb=absorb(state, trip.block.split(LANE))),
        }


class DspSponge(_OneBlockOut):
    primitives = (PRIMITIVE,)

    def __init__(self, rate: int, digest_bits: int) -> None:
        super().__init__(rate, digest_bits)
        self.block = [Phase("absorb", takes=True), Phase("round", ROUNDS)]

    def step(self, trip: Trip, context: Context) -> Context:
        state = context["lane"]
        after = dsp_round(state, trip.at(ROUND_CONSTANTS, 7), registered=False)
        return {"lane": trip.choose(after, absorb=absorb(state, trip.block.split(LANE)))}


class RegisteredDspSponge(_OneBlockOut):
    """The state stands still while it passes through the blocks' registers, which never stop.

    A block is xored in as the last round of the permutation before it is stored.
    """

    primitives = (PRIMITIVE,)

    def __init__(self, rate: int, digest_bits: int) -> None:
        super().__init__(rate, digest_bits)
        wait = Phase("wait", DSP_CYCLES_PER_ROUND - 1)
        self.block = [Phase("absorb", takes=True), wait, Repeat(ROUNDS - 1, [Phase("store"), wait])]
        self.final = [Phase("close"), *self.final]

    def step(self, trip: Trip, context: Context) -> Context:
        state = context["lane"]
        round_constant = trip.choose(
            constant(ROUND_CONSTANTS[-1], 7), store=lookup(ROUND_CONSTANTS, trip.lap, 7)
        )
        after = dsp_round(state, round_constant, registered=True)
        after = select(~(trip.first & trip.during("absorb")), after, 0)
        block = select(trip.during("absorb"), trip.block.split(LANE), 0)
        return {"lane": trip.choose(absorb(after, block), wait=state)}


DATA_PATHS: dict[str, Callable[[int, int], Machine]] = {
    "two-cycle": TwoCycleSponge,
    "dsp": DspSponge,
    "dsp-registered": RegisteredDspSponge,
}
