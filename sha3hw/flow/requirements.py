"""Which tools a target needs, and whether they are here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sha3hw.targets import Target
from sha3hw.targets.families.standard_cells import INSTALL_OSU018
from sha3hw.tools.programs import ECPPACK, OPENSTA, YOSYS, Tool, wheel_version

CELL_PLACER = "coloquinte"
_NO_CELL_PLACER = (
    f"pip install {CELL_PLACER} (on Linux, up to Python 3.12), or give the target `wires: none`"
)


@dataclass(frozen=True)
class Missing:
    what: str
    install: str
    fatal: bool = True
    """If not, the sweep can go on and its rows are `area-only`."""

    def __str__(self) -> str:
        return f"{self.what} is missing: {self.install}"


def timer(target: Target) -> Tool | None:
    """The tool that gives the target's frequency."""
    return OPENSTA if target.timing == "cells" else target.flow.router


def _tools(targets: Iterable[Target], until_synth: bool) -> list[Tool]:
    tools = [YOSYS]
    for target in () if until_synth else targets:
        tools += filter(None, (timer(target), ECPPACK if target.family == "ecp5" else None))
    return list(dict.fromkeys(tools))


def missing_tools(targets: Iterable[Target], until_synth: bool = False) -> list[Missing]:
    targets = list(targets)
    missing = [
        Missing(tool.name, tool.remedy(), fatal=tool is not OPENSTA)
        for tool in _tools(targets, until_synth)
        if not tool.version()
    ]
    if any(target.timing == "cells" and not target.liberty for target in targets):
        missing.append(Missing("the osu018 library", INSTALL_OSU018))
    if not until_synth and any(map(lacks_cell_placer, targets)):
        missing.append(Missing("the placer of standard cells", _NO_CELL_PLACER, fatal=False))
    return missing


def lacks_cell_placer(target: Target) -> bool:
    return bool(target.wires) and not wheel_version(CELL_PLACER)


def tool_versions(target: Target) -> dict[str, str]:
    """Of the tools that a figure depends on."""
    tools = filter(None, (YOSYS, timer(target)))
    versions = {tool.name: version for tool in tools if (version := tool.version())}
    if target.wires and (placer := wheel_version(CELL_PLACER)):
        versions[CELL_PLACER] = placer
    return versions


def can_time(target: Target) -> bool:
    """If not, the target's rows are `area-only`."""
    return not why_untimed(target)


def why_untimed(target: Target) -> str:
    if target.timing == "none":
        return "no packaged open router covers this family"
    if target.timing == "cells" and not OPENSTA.version():
        return f"OpenSTA is missing: {OPENSTA.remedy()}"
    if lacks_cell_placer(target):
        return f"the placer of standard cells is missing: {_NO_CELL_PLACER}"
    return target.process.why_untimed if target.liberty else ""


def warm(
    targets: Iterable[Target],
    notify: Callable[[str], None] | None = None,
    until_synth: bool = False,
) -> None:
    """Have each WebAssembly tool compile itself now, and say so if that takes a wait."""
    from sha3hw.tools import workdir

    for tool in _tools(targets, until_synth):
        workdir.warm(tool, notify)
