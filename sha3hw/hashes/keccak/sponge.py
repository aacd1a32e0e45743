"""The sponge with whole rounds in its loop."""

from sha3hw.describe import (
    Context,
    Machine,
    Phase,
    Repeat,
    Settings,
    Trip,
    Word,
    cat,
    constants,
    select,
)
from sha3hw.hashes.keccak.permutation import LANE, ROUND_CONSTANTS, ROUNDS, absorb, keccak_round


class Sponge(Machine):
    """The block is xored into the state before a permutation's first round.

    With `buffer`, the block passes a register that is zero at all other times, and joins the
    output of the last round of the permutation before. That xor takes the free input of χ's
    four-input LUTs, and the register's reset does the gating, so absorbing costs no logic. The
    permutation before a message's first block works on zeros without constants, and gives zeros.
    """

    def __init__(self, rate: int, digest_bits: int, settings: Settings) -> None:
        self.block_bits = rate
        self._output_bits = min(rate, digest_bits)
        self._unroll = settings["unroll"]
        self._own_cycle = settings["absorb"] == "cycle"
        self._buffered = settings["buffer"] == "yes"
        self.initial = {"lane": constants([0] * 25, LANE)}

        # For each phase, the groups of unrolled rounds that its trips compute.
        groups = list(range(ROUNDS // self._unroll))
        if not self._buffered:
            taking = 0 if self._own_cycle else 1
            self._groups = {"absorb": groups[:taking], "round": groups[taking:], "close": []}
        elif settings["stages"] == 1 and settings["lead"] == 1:
            # The block waits in a register for control's lead, and that one is the buffer.
            self._groups = {"absorb": groups[-1:], "round": groups[:-1], "close": groups[-1:]}
        elif self._own_cycle or settings["stages"] == 1:
            self.initial["buffer"] = constants([0] * (rate // LANE), LANE)
            late = 1 if self._own_cycle else 2
            self._groups = {
                "load": groups[-late:-1],
                "absorb": groups[-1:],
                "round": groups[:-late],
                "close": groups[-late:],
            }
        else:  # The pipeline's cuts are the buffer.
            self._groups = {"absorb": groups[-1:], "round": groups[:-1], "close": groups[-1:]}

        self._rests = self._buffered and self._own_cycle and "buffer" not in self.initial
        self.block = [
            *([Phase("load", takes=True)] if "buffer" in self.initial else []),
            Phase("absorb", takes="buffer" not in self.initial),
            *([Phase("rest")] if self._rests else []),
            Phase("round", len(self._groups["round"])),
        ]
        squeezes = (digest_bits - 1) // rate
        if squeezes:
            self._groups |= {"squeeze": groups[:1], "squeezing": groups[1:]}
        self.final = [
            Phase("close", len(self._groups["close"])),
            Repeat(squeezes, [Phase("squeeze", gives=True), Phase("squeezing", len(groups) - 1)]),
            Phase("digest", gives=True),
        ]

    def _round_constant(self, trip: Trip, place: int) -> Word:
        by_phase = {
            phase: [ROUND_CONSTANTS[group * self._unroll + place] for group in groups]
            for phase, groups in self._groups.items()
            if groups
        }
        round_constant = trip.table(7, **by_phase)
        if self._buffered:
            return select(~(trip.first & trip.during("load", "absorb")), round_constant, 0)
        return round_constant

    def _rounds(self, trip: Trip, state: list[Word]) -> list[Word]:
        for place in range(self._unroll):
            state = keccak_round(state, self._round_constant(trip, place))
        return state

    def step(self, trip: Trip, context: Context) -> Context:
        state, block = context["lane"], trip.block.split(LANE)
        if "buffer" in context:
            after = absorb(self._rounds(trip, state), context["buffer"])
            return {
                "lane": trip.choose(after, load=state) if self._own_cycle else after,
                "buffer": select(trip.during("load"), block, 0),
            }
        if self._own_cycle and not self._buffered:
            return {"lane": trip.choose(self._rounds(trip, state), absorb=absorb(state, block))}
        block = select(trip.during("absorb"), block, 0)
        if self._buffered:
            after = absorb(self._rounds(trip, state), block)
            return {"lane": trip.choose(after, rest=state) if self._rests else after}
        return {"lane": self._rounds(trip, absorb(state, block))}

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(context["lane"])[: self._output_bits]
