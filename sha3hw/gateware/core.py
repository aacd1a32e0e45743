"""The interface that every core has."""

from typing import NamedTuple

from amaranth.hdl import Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from sha3hw.describe.machine import Machine


class Outlook(NamedTuple):
    """What a core will ask for after its next step, unless this cycle's handshake changes that."""

    resumes: Signal
    starts: Signal


def tag_bits(messages: int) -> int:
    return max(1, (messages - 1).bit_length())


def core_signature(machine: Machine, tag_width: int, pauses: bool = True) -> wiring.Signature:
    """Padded blocks in, digests out. A beat moves in a cycle with both `valid` and `ready` high.

    The core says which block it can take. With `block_ready` high, that is the next beat of
    message `block_wanted` if `block_resume` is high, and else the first beat of a new message,
    which is known by `block_tag` from then on. These three outputs depend on no input. The source
    raises `block_valid` only while it offers just that beat, and may lower it in any cycle; a core
    reads a beat only in the cycle in which it takes it. `block_bits` (how many bits of the block
    are message), `block_last` and `block_mode` are the same for all beats of a block.

    A digest stays on offer until it is taken. A long one comes in several beats, between which
    may come beats of other messages; `digest_last` marks the final one. An endless digest ends
    with the beat that is taken with `digest_stop` high.

    Without `pauses`, a beat that the core asks for with `block_resume` or offers must move in that
    very cycle. Once one has not, `overrun` is high until `rst`, and no digest can be trusted.

    In `block_data` and `digest_data` the first byte is in the lowest bits.
    """
    members = {
        "block_data": In(machine.beat_bits),
        "block_bits": In(machine.block_bits.bit_length()),
        "block_last": In(1),
        "block_tag": In(tag_width),
        "block_valid": In(1),
        "block_ready": Out(1),
        "block_resume": Out(1),
        "block_wanted": Out(tag_width),
        "digest_data": Out(machine.digest_beat_bits),
        "digest_last": Out(1),
        "digest_tag": Out(tag_width),
        "digest_valid": Out(1),
        "digest_ready": In(1),
    }
    if machine.mode_bits:
        members["block_mode"] = In(machine.mode_bits)
    if machine.endless:
        members["digest_stop"] = In(1)
    if not pauses:
        members["overrun"] = Out(1)
    return wiring.Signature(members)
