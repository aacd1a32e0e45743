"""The parts of AES that ECHO, Fugue, Grøstl and SHAvite-3 share."""

from sha3hw.describe import Parameter
from sha3hw.hashes.aes.rounds import aes_round, mix_columns, shift_rows
from sha3hw.hashes.aes.sboxes import FORMS, Sbox, sbox_form
from sha3hw.hashes.aes.sliced import Bytes, Vector, below, shift

SBOX = Parameter("sbox", "the AES S-box in a composite field, or looked up", tuple(FORMS))

STAGES_PER_ROUND = 8

__all__ = [
    "SBOX",
    "STAGES_PER_ROUND",
    "Bytes",
    "Sbox",
    "Vector",
    "aes_round",
    "below",
    "mix_columns",
    "sbox_form",
    "shift",
    "shift_rows",
]
