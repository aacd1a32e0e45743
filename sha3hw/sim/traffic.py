"""What every interface's driver is given, and what it gives back."""

from dataclasses import dataclass

PATIENCE = 20_000
"""Cycles without a transfer after which a core is taken to hang."""


@dataclass(frozen=True)
class Traffic:
    concurrent: int | None = None
    """The most messages that are begun and not yet answered; no limit if `None`."""
    stall: float = 0.0
    """The chance that the source, or the reader, sits out a cycle."""
    seed: int = 0


@dataclass
class Outcome:
    digest: bytes = b""
    started: int = 0
    """The cycle in which the core took the message's first beat."""
    ended: int = 0
    """The cycle in which it gave the last beat of the digest."""


class Misbehaviour(Exception):
    """The core hangs, or breaks the rules of its interface."""
