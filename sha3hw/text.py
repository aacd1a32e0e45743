"""Reads the text files that users hand us, however their editor saved them."""

import codecs
from pathlib import Path

from sha3hw.errors import InputError


def read_text(path: Path, largest: int) -> str:
    """The text of a file of at most `largest` bytes."""
    try:
        with path.open("rb") as file:
            raw = file.read(largest + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > largest:
        raise InputError(f"{path} is larger than the limit of {largest:,} bytes")
    return decode(raw).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return raw.decode("utf-32", "replace")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", "replace")
    if 0 in raw[:2]:
        return raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le", "replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")
