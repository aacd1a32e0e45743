"""Luffa with a step function for every lane."""

from sha3hw.describe import (
    Context,
    Machine,
    Phase,
    Settings,
    Trip,
    Word,
    cat,
    constants,
    lookup,
    mark,
    pack,
    select,
    unpack,
)
from sha3hw.hashes.luffa import steps
from sha3hw.hashes.luffa.steps import STEPS, WORD, Lane, lanes_of, words_of

INJECTING = ("inject", "blank")


class ParallelLuffa(Machine):
    """With `buffer`, the block passes a register that is zero at all other times, so that no LUT
    gates it. It is loaded during the last step of the block before, and so a message starts from
    the state that this step turns into the initial value.
    """

    block_bits = 256

    def __init__(self, digest_bits: int, settings: Settings) -> None:
        self._digest_bits = digest_bits
        self._settings = settings
        self._unroll = settings["unroll"]
        self._own_cycle = settings["absorb"] == "cycle"
        self._buffered = settings["buffer"] == "yes"
        lanes = range({384: 4, 512: 5}.get(digest_bits, 3))
        self.initial = {"h": words_of([steps.initial_lane(j) for j in lanes])}
        if settings["constants"] == "generated":
            self.initial["generator"] = words_of([self._seed(j) for j in lanes])
        if settings["size"] == "run-time":
            self.mode_bits, self.mode = 1, int(digest_bits == 256)
            self.initial["long"] = constants([0], 1)

        permute = Phase("step", STEPS // self._unroll - (not self._own_cycle))
        self.block, closing = [Phase("inject", takes=True), permute], []
        if self._buffered:
            earlier = [
                steps.undo_step(steps.initial_lane(j), steps.step_constants(j)[-1]) for j in lanes
            ]
            self.initial |= {"h": words_of(earlier), "buffer": constants([0] * 8, WORD)}
            permute, closing = Phase("step", STEPS - 1), [Phase("close")]
            self.block = [Phase("load", takes=True), Phase("inject"), permute]
        second_half = [Phase("blank", gives=True), permute, *closing] if digest_bits > 256 else []
        first_half = [*closing, Phase("blank"), permute, *closing]
        self.final = [*first_half, *second_half, Phase("digest", gives=True)]

    @staticmethod
    def _seed(lane: int) -> list[Word]:
        return constants(steps.GENERATOR_SEEDS[lane], WORD)

    def _stored_constants(self, trip: Trip, lane: int) -> list[list[Word]]:
        values = [int(cat(pair)) for pair in steps.step_constants(lane)]
        found = []
        for place in range(self._unroll):
            column = values[place :: self._unroll]
            if self._buffered:
                place_in_table = cat([trip.index[:3], trip.during("step")])
                pair = lookup(column[-1:] * STEPS + column, place_in_table, 2 * WORD)
            elif self._own_cycle:
                pair = trip.at(column, 2 * WORD)
            else:
                pair = trip.table(2 * WORD, inject=column[0], blank=column[0], step=column[1:] or 0)
            found.append(pair.split(WORD))
        return found

    def _generated_constants(
        self, trip: Trip, lane: int, generator: list[Word]
    ) -> tuple[list[list[Word]], list[Word]]:
        injecting, found = trip.during(*INJECTING), []
        if not self._own_cycle:
            generator = select(injecting, self._seed(lane), generator)
        for _ in range(self._unroll):
            pair, generator = steps.generate(generator)
            found.append(pair)
        if self._own_cycle:
            generator = select(injecting, self._seed(lane), generator)
        return found, generator

    def _permute(self, trip: Trip, a: Lane, injected: Lane, added: list[list[Word]]) -> Lane:
        injecting, sbox = trip.during(*INJECTING), self._settings["sbox"]
        if not self._own_cycle:
            a = select(injecting, injected, a)
        elif self._unroll == 1 and self._settings["stages"] > 1:
            # The injected state shares the step's registers at the cut, and skips its second half.
            a = mark("cut", select(injecting, injected, steps.step_top(a, sbox)))
            return select(injecting, a, steps.step_bottom(a, added[0]))
        for pair in added:
            a = steps.step_bottom(steps.step_top(a, sbox), pair)
        return select(injecting, injected, a) if self._own_cycle else a

    def step(self, trip: Trip, context: Context) -> Context:
        h = lanes_of(context["h"])
        taking = trip.during("load" if self._buffered else "inject")
        message = select(taking, unpack(trip.block, WORD, "big"), 0)
        changes: Context = {name: [] for name in context}
        if self._buffered:
            changes["buffer"], message = message, context["buffer"]
        injected = steps.tweak(steps.inject(h, message))
        for j, lane in enumerate(h):
            if "generator" in context:
                generator = context["generator"][2 * j : 2 * j + 2]
                added, generator = self._generated_constants(trip, j, generator)
                changes["generator"] += generator
            else:
                added = self._stored_constants(trip, j)
            changes["h"] += self._permute(trip, lane, injected[j], added)
        if "long" in context:
            changes["long"] = select(taking, [trip.mode], context["long"])
        return changes

    def output(self, trip: Trip, context: Context) -> Word:
        words = steps.add(*lanes_of(context["h"]))
        if "long" in context:
            return pack([*words[:7], select(context["long"][0], words[7], 0)], "big")
        return pack(words, "big")[: self._digest_bits]
