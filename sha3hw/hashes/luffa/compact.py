"""The three small Luffa-256 cores of Mikami et al., in which shift registers replace selectors."""

from sha3hw.describe import (
    Context,
    Machine,
    Phase,
    Repeat,
    Trip,
    Word,
    cat,
    constant,
    lookup,
    pack,
    scratch,
    select,
    unpack,
)
from sha3hw.hashes.luffa import steps
from sha3hw.hashes.luffa.steps import STEPS, WORD, Lane, lanes_of, words_of

LANES = range(3)


def _position(word: int, bit: int) -> int:
    """Where a bit of a big-endian word is in a block or digest."""
    return WORD * word + (bit ^ 24)


def _constants_by_step() -> list[list[Word]]:
    """The pairs of constants, step by step and within a step lane by lane."""
    by_lane = [steps.step_constants(j) for j in LANES]
    return [by_lane[j][number] for number in range(STEPS) for j in LANES]


class Compact(Machine):
    block_bits = 256

    def __init__(self, digest_bits: int, sbox: str) -> None:
        self._digest_bits = digest_bits
        self._sbox = sbox
        self.initial = {"h": words_of([steps.initial_lane(j) for j in LANES])}


class OneStep(Compact):
    """The three lanes queue for one step function."""

    block = (Phase("inject", takes=True), Phase("step", 3 * STEPS))
    final = (Phase("blank"), Phase("step", 3 * STEPS), Phase("digest", gives=True))

    def step(self, trip: Trip, context: Context) -> Context:
        h = lanes_of(context["h"])
        message = select(trip.during("inject"), unpack(trip.block, WORD, "big"), 0)
        added = trip.at([int(cat(pair)) for pair in _constants_by_step()], 2 * WORD).split(WORD)
        stepped = [*h[1:], steps.step_bottom(steps.step_top(h[0], self._sbox), added)]
        injected = steps.tweak(steps.inject(h, message))
        return {"h": select(trip.during("step"), words_of(stepped), words_of(injected))}

    def output(self, trip: Trip, context: Context) -> Word:
        return pack(steps.add(*lanes_of(context["h"])), "big")[: self._digest_bits]


class HalfStep(Compact):
    """Six half lanes queue for half a step function: a lane's even bits, then its odd bits.

    A rotation by one turns even bits into odd ones, so wherever there is one, the right-hand
    words of a lane's two halves change places.
    """

    block = (Phase("inject", takes=True), Phase("inject_odd"), Phase("step", 6 * STEPS))
    final = (Phase("blank"), *block[1:], Phase("digest", 2, gives=True))

    def __init__(self, digest_bits: int, sbox: str) -> None:
        super().__init__(digest_bits, sbox)
        halves = [
            [word[odd::2] for word in lane]
            for lane in lanes_of(self.initial["h"])
            for odd in (0, 1)
        ]
        self.initial = {"h": words_of(halves), "odd_bits": scratch(8, WORD // 2)}
        self.digest_order = [
            _position(word, bit)
            for odd in (0, 1)
            for word in range(8)
            for bit in range(odd, WORD, 2)
        ]

    @staticmethod
    def _rotate_by_one(odd: Word, result: Lane, before: Lane) -> list[Lane]:
        """The two halves of a lane, as `result` enters behind the half that came `before`."""
        rotated = [word.rotl(1) for word in result[4:]]
        return [
            before[:4] + select(odd, rotated, before[4:]),
            result[:4] + select(odd, before[4:], result[4:]),
        ]

    def step(self, trip: Trip, context: Context) -> Context:
        h = lanes_of(context["h"])
        block = select(trip.during("inject"), unpack(trip.block, WORD, "big"), 0)
        second = trip.during("inject_odd")
        message = select(second, context["odd_bits"], [word[::2] for word in block])
        first, middle, last = steps.inject(h[::2], message)
        injected = [
            h[1],
            first,
            *self._rotate_by_one(second, middle, h[3]),
            h[5],
            last[:4] + [word.rotl(1) for word in last[4:]],
        ]

        # The right-hand constant is added before the rotation, so it is stored rotated back.
        table = [
            int(cat([left[odd::2], right.rotr(1)[odd::2]]))
            for left, right in _constants_by_step()
            for odd in (0, 1)
        ]
        result = steps.ladder_bottoms(steps.step_top(h[0], self._sbox))
        result = steps.add_constant(result, trip.at(table, WORD).split(WORD // 2))
        stepped = [*h[1:5], *self._rotate_by_one(trip.index[0], result, h[5])]
        return {
            "h": select(trip.during("step"), words_of(stepped), words_of(injected)),
            "odd_bits": [word[1::2] for word in block],
        }

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(steps.add(*lanes_of(context["h"])[::2]))


class SixSbox(Compact):
    """The state shifts two ways: bit by bit through six S-boxes or a slice of the message
    injection, and word by word through one MixWord. Blocks and digests pass a slice at a time.
    """

    _permute = Repeat(STEPS, [Phase("substitute", WORD), Phase("mix", 12)])
    block = (Phase("inject", WORD, takes=True), _permute)
    final = (Phase("blank", WORD), _permute, Phase("digest", WORD, gives=True))
    block_order = digest_order = tuple(_position(w, bit) for bit in range(WORD) for w in range(8))

    def _shift_bits(self, trip: Trip, h: list[Lane]) -> list[Word]:
        lowest = [[word[0] for word in lane] for lane in h]
        injected = steps.inject(lowest, select(trip.during("inject"), trip.block.split(1), 0))
        substituted = [steps.sub_crumb(lane, self._sbox) for lane in lowest]
        entering = lanes_of(trip.choose(words_of(injected), substitute=words_of(substituted)))
        shifted = []
        for j in LANES:
            # The tweak: for the last j slices, all but the lowest j bits stand still.
            tweaking = lookup([0] * (WORD - j) + [1] * j, trip.index, 1)
            tweaking &= trip.during("inject", "blank")
            for k, (word, bit) in enumerate(zip(h[j], entering[j], strict=True)):
                moved = cat([word[1:], bit])
                if j and k >= 4:
                    moved = select(tweaking, cat([word[1:j], bit, word[j:]]), moved)
                shifted.append(moved)
        return shifted

    @staticmethod
    def _shift_words(trip: Trip, h: list[Lane]) -> list[Word]:
        lefts = [word for lane in h for word in lane[:4]]
        rights = [word for lane in h for word in lane[4:]]
        pairs = iter(_constants_by_step())
        table = [int(cat(next(pairs))) if j in LANES else 0 for _ in range(STEPS) for j in range(4)]
        added = lookup(table, cat([trip.index[2:4], trip.lap]), 2 * WORD)
        added = select(trip.index[:2].equals(0), added, constant(0, 2 * WORD))
        left, right = (cat(steps.mix_word(lefts[0], rights[0])) ^ added).split(WORD)
        lefts, rights = [*lefts[1:], left], [*rights[1:], right]
        return words_of([lefts[4 * j : 4 * j + 4] + rights[4 * j : 4 * j + 4] for j in LANES])

    def step(self, trip: Trip, context: Context) -> Context:
        h = lanes_of(context["h"])
        return {"h": trip.choose(self._shift_bits(trip, h), mix=self._shift_words(trip, h))}

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(steps.add(*lanes_of([word[0] for word in context["h"]])))


COMPACT: dict[str, type[Compact]] = {
    "one-step": OneStep,
    "half-step": HalfStep,
    "six-sbox": SixSbox,
}
