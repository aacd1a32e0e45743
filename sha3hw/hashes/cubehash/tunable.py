"""CubeHash with r, b and h chosen for each message, and so with its initial value computed."""

from sha3hw.describe import Context, Machine, Phase, Trip, Word, cat, constants, scratch, select
from sha3hw.hashes.cubehash.fixed import BLOCK_BYTES, ROUNDS, inject, rounds

MOST_ROUNDS = 32


def mode_of(*, r: int, b: int, h: int) -> int:
    """What `block_mode` holds for CubeHash r/b-h; r must be a multiple of `unroll`."""
    return h // 8 | b << 8 | r << 16


class Tunable(Machine):
    """A message's first block waits in `held` for the 10r rounds that make the initial value.

    A block of fewer than 32 bytes is filled up with zeros. The digest is the start of the output.
    """

    block_bits = 8 * BLOCK_BYTES
    mode_bits = 16 + MOST_ROUNDS.bit_length()

    def __init__(self, digest_bits: int, unroll: int) -> None:
        self._unroll = unroll
        self.mode = mode_of(r=ROUNDS, b=BLOCK_BYTES, h=digest_bits)
        most = MOST_ROUNDS // unroll
        self._count_bits = (11 * most).bit_length()
        self.initial = {
            "x": constants([0] * 32, 32),
            "held": scratch(1, self.block_bits),
            "releasing": constants([0], 1),
            "trips": scratch(1, most.bit_length()),
            "left": scratch(1, self._count_bits),
        }
        run = Phase("round", 11 * most, until=lambda _, context: context["left"][0][1:].equals(0))
        self.block = [Phase("inject", takes=True), run]
        self.final = [Phase("finalise"), run, Phase("digest", gives=True)]

    def step(self, trip: Trip, context: Context) -> Context:
        [left], [releasing] = context["left"], context["releasing"]
        taking, finalising = trip.during("inject"), trip.during("finalise")
        h_b_r = trip.mode.split(8)
        [trips] = trip.choose(context["trips"], inject=[h_b_r[2][self._unroll.bit_length() - 1 :]])

        start = cat(field.resize(32) for field in h_b_r).resize(self.block_bits)
        data = select(taking, select(trip.first, start, trip.block), 0)
        data |= select(releasing, context["held"][0], 0)
        x = rounds(inject(context["x"], data, finalising), self._unroll)

        # `left` counts this trip and those to come. It is 0 only if `inject` did all r rounds.
        once = trips.resize(self._count_bits)
        tenfold = (once << 3) + (once << 1)
        run = select(taking, once, 0) + select(trip.first | finalising, tenfold, 0)
        running = trip.during("round")
        following = select(running, left, run) - 1
        return {
            "x": select(running & left.equals(0), context["x"], x),
            "held": trip.choose(context["held"], inject=[trip.block]),
            "releasing": [trip.first & following.equals(once)],
            "trips": [trips],
            "left": [following],
        }

    def output(self, trip: Trip, context: Context) -> Word:
        return cat(context["x"][:16])
