"""The ports of each interface, and how a user's module is joined to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sha3hw.circuit import Circuit, Port
from sha3hw.errors import StageFailure, did_you_mean
from sha3hw.external.vhdl import RENAMED

STATE_BITS = 1600
INVERTED = "!~"


class Need(NamedTuple):
    direction: Literal["in", "out"]
    widths: tuple[int, ...] = (1,)
    """Any, if there are none."""
    optional: bool = False


_IN, _OUT = Need("in"), Need("out")
_MAY_IN, _MAY_OUT = Need("in", (), optional=True), Need("out", (), optional=True)
_CLOCKED = {"clk": _IN, "rst": _IN}
_STATE = {"state_in": Need("in", (STATE_BITS,)), "state_out": Need("out", (STATE_BITS,))}

INTERFACES: dict[str, dict[str, Need]] = {
    "block": {
        **_CLOCKED,
        "block_data": Need("in", ()),
        **dict.fromkeys(("block_last", "block_valid", "digest_ready"), _IN),
        **dict.fromkeys(("block_bits", "block_tag", "block_mode", "digest_stop"), _MAY_IN),
        "digest_data": Need("out", ()),
        **dict.fromkeys(("block_ready", "digest_valid"), _OUT),
        **dict.fromkeys(("block_resume", "block_wanted", "digest_last", "digest_tag"), _MAY_OUT),
    },
    "fifo": {
        **_CLOCKED,
        "io_clk": _MAY_IN,
        "din": Need("in", (32, 64)),
        "dout": Need("out", (32, 64)),
        **dict.fromkeys(("src_ready", "dst_ready"), _IN),
        **dict.fromkeys(("src_read", "dst_write"), _OUT),
    },
    "axis": {
        **_CLOCKED,
        **dict.fromkeys(("s_axis_tdata", "s_axis_tkeep"), Need("in", ())),
        **dict.fromkeys(("s_axis_tlast", "s_axis_tvalid", "m_axis_tready"), _IN),
        **dict.fromkeys(("s_axis_tid", "s_axis_tuser", "squeeze_stop"), _MAY_IN),
        **dict.fromkeys(("m_axis_tdata", "m_axis_tkeep"), Need("out", ())),
        **dict.fromkeys(("m_axis_tlast", "m_axis_tvalid", "s_axis_tready"), _OUT),
        "m_axis_tid": _MAY_OUT,
    },
    "round": {
        **_STATE,
        "round_constant": Need("in", (7, 8, 64), optional=True),
        "round_index": _MAY_IN,
    },
    "permutation": {**_CLOCKED, **_STATE, "start": _IN, "done": _OUT},
}
BARE = ("round", "permutation")
DATA_PORTS = frozenset(
    {"block_data", "digest_data", "s_axis_tdata", "m_axis_tdata", "state_in", "state_out"}
)
"""Those whose bytes wires can reorder. A FIFO also carries lengths, so its driver does that."""


@dataclass(frozen=True)
class Joint:
    port: Port
    """The user's."""
    inverted: bool = False


@dataclass(frozen=True)
class Wiring:
    joints: dict[str, Joint]
    """By the interface's names."""
    ties: dict[Port, int]

    def width(self, name: str) -> int:
        return self.joints[name].port.width if name in self.joints else 0


def match_ports(
    module: Circuit, interface: str, renames: Mapping[str, str], ties: Mapping[str, int]
) -> Wiring:
    """Raises `StageFailure` with all that is wrong. Outputs that are left over stay open."""
    free = {port.name.removesuffix(RENAMED): port for port in module.ports}
    joints, tied, faults = {}, {}, []

    def take(name: str) -> Port | None:
        alike = (other for other in free if other.lower() == name.lower())
        return free.pop(name if name in free else next(alike, ""), None)

    for name, value in ties.items():
        port = take(name)
        if port is None or port.direction != "in":
            faults.append(f"there is no input `{name}` to tie{did_you_mean(name, free)}")
        elif value >> port.width:
            faults.append(f"{value} does not fit the {port.width} bits of `{name}`")
        else:
            tied[port] = value

    needs, missing = INTERFACES[interface], []
    for ours in sorted(needs, key=lambda name: name not in renames):
        written, need = renames.get(ours, ours), needs[ours]
        theirs = written.lstrip(INVERTED + " ")
        if (port := take(theirs)) is None:
            missing += [theirs] if ours in renames or not need.optional else []
        elif port.direction != need.direction:
            faults.append(f"the port `{theirs}` must be an {need.direction}put")
        elif need.widths and port.width not in need.widths:
            wanted = " or ".join(map(str, need.widths))
            faults.append(f"the port `{theirs}` has {port.width} bits, not {wanted}")
        else:
            joints[ours] = Joint(port, inverted=theirs != written)

    if missing:
        faults.append(
            f"the core lacks the port{'s' * (len(missing) > 1)} {_listed(missing)} of the "
            f"{interface} interface; if it is called otherwise, say so in `ports`"
            + (f" (left over: {_listed(free)})" if free else "")
        )
    elif loose := [name for name, port in free.items() if port.direction == "in"]:
        faults.append(f"nothing drives {_listed(loose)}; give a value in `tie`")
    if faults:
        raise StageFailure("error", "; ".join(faults).replace("?;", "?"))
    return Wiring(joints, tied)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
