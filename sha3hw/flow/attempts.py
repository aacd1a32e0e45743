"""The named ways to place a netlist, and what is tried next when routing stalls."""

from dataclasses import dataclass

from sha3hw.errors import InputError, did_you_mean
from sha3hw.pnr import SETTINGS, PlacerSettings
from sha3hw.targets import Target
from sha3hw.targets.families import RoutedFamily
from sha3hw.targets.scripts import STOCK

MORE_ROOM = (1.3, 1.7)
NEXTPNR = "nextpnr"


@dataclass(frozen=True)
class Attempt:
    settings: PlacerSettings | None = None
    """For our placer; none for nextpnr's."""
    arguments: tuple[str, ...] = ()
    watched: bool = True

    @property
    def placer(self) -> str:
        return "nextpnr" if self.settings is None else "sha3hw"


def placements(target: Target) -> tuple[str, ...]:
    """The names that `place_and_route` takes for this target, the default first."""
    return tuple(_plans(target))


def attempts(target: Target, placement: str) -> list[Attempt]:
    plans = _plans(target)
    if placement not in plans:
        hint = did_you_mean(placement, plans) or f"; it has {', '.join(plans)}"
        raise InputError(f"{target.name} has no placement `{placement}`{hint}")
    return plans[placement]


def fallbacks(target: Target) -> list[Attempt]:
    """For a netlist that our placer cannot take."""
    return [attempt for attempt in attempts(target, NEXTPNR) if not attempt.settings]


def _plans(target: Target) -> dict[str, list[Attempt]]:
    family = target.flow
    if not isinstance(family, RoutedFamily):
        return {"default": [], STOCK: []}
    plans: dict[str, list[Attempt]] = {}
    retries = [Attempt(arguments=arguments) for arguments in family.retries]
    if NEXTPNR in family.placements:
        for name, settings in SETTINGS.items():
            plans[name] = [Attempt(settings.with_room(factor)) for factor in (1, *MORE_ROOM)]
    if target.family == "ecp5":
        # nextpnr's placer cannot be made to spread an ECP5 design.
        retries = plans["default"][:2]
    for name, arguments in family.placements.items():
        plans[name] = [Attempt(arguments=arguments), *retries]
    return plans | {STOCK: [Attempt(watched=False)]}
