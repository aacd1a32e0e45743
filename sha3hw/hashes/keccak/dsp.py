"""θ and χ in the logic units of Xilinx's DSP48E1 blocks, one two-input gate to a block."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sha3hw.describe import Word, cat, mark
from sha3hw.describe.graph import GATE, Operation
from sha3hw.describe.words import apply
from sha3hw.hashes.keccak.permutation import LANE, iota, pi, rho

PRIMITIVE = "DSP48E1"

XOR, AND_NOT = 0b0100, 0b1101  # ALUMODE
_AB_WITH_C = 0b011_00_11  # OPMODE: Z is C, Y is 0, X is A:B
_UNUSED_REGISTERS = ("AD", "ALUMODE", "CARRYIN", "CARRYINSEL", "D", "INMODE", "M", "OPMODE")
_ENABLES = ("A1", "A2", "B1", "B2", "C", "P")
_TIED_LOW = {
    **{"ACIN": 30, "BCIN": 18, "PCIN": 48, "D": 25, "INMODE": 5, "CARRYINSEL": 3},
    **dict.fromkeys(("CARRYIN", "CARRYCASCIN", "MULTSIGNIN"), 1),
    **{f"CE{name}": 1 for name in ("AD", "ALUMODE", "CARRYIN", "CTRL", "D", "INMODE", "M")},
    **{f"RST{name}": 1 for name in (*"ABCDMP", "ALLCARRYIN", "ALUMODE", "CTRL", "INMODE")},
}


def instantiate(alu_mode: int, registered: bool, m: Any, x: Any, z: Any) -> Any:
    from amaranth.hdl import Cat, ClockSignal, Const, Instance, Signal

    spare = Const(0, 48 - len(x))
    ab, result = Cat(x, spare), Signal(48, name="dsp")
    m.submodules += Instance(
        PRIMITIVE,
        *(("p", f"{name}REG", int(registered)) for name in ("A", "ACASC", "B", "BCASC", "C", "P")),
        *(("p", f"{name}REG", 0) for name in _UNUSED_REGISTERS),
        *(("i", f"CE{name}", Const(registered, 1)) for name in _ENABLES),
        *(("i", name, Const(0, width)) for name, width in _TIED_LOW.items()),
        p_USE_MULT="NONE",
        i_CLK=ClockSignal() if registered else Const(0, 1),
        i_ALUMODE=Const(alu_mode, 4),
        i_OPMODE=Const(_AB_WITH_C, 7),
        i_A=ab[18:],
        i_B=ab[:18],
        i_C=Cat(z, spare),
        o_P=result,
    )
    return result[: len(x)]


def _gate(
    name: str, compute: Callable[[int, int], int], alu_mode: int, registered: bool
) -> Callable[[Word, Word], Word]:
    """A lane is wider than a block's 48 bits, so it takes two."""
    build = partial(instantiate, alu_mode, registered)
    operation = Operation(name, compute, 4 * GATE, build=build)
    return lambda x, z: cat(
        apply(operation, LANE // 2, *halves)
        for halves in zip(x.split(LANE // 2), z.split(LANE // 2), strict=True)
    )


def dsp_round(a: list[Word], round_constant: Word, registered: bool) -> list[Word]:
    """Seven blocks deep. If `registered`, `a` must be held for two cycles for each of them."""
    xor = _gate("dsp_xor", lambda x, z: x ^ z, XOR, registered)
    and_not = _gate("dsp_and_not", lambda x, z: x & ~z, AND_NOT, registered)
    c = [xor(xor(xor(a[x], a[x + 5]), xor(a[x + 10], a[x + 15])), a[x + 20]) for x in range(5)]
    d = [xor(c[x - 1], c[(x + 1) % 5].rotl(1)) for x in range(5)]
    b = pi(rho(mark("theta", [xor(a[x + 5 * y], d[x]) for y in range(5) for x in range(5)])))
    chi = [
        xor(b[x + 5 * y], and_not(b[(x + 2) % 5 + 5 * y], b[(x + 1) % 5 + 5 * y]))
        for y in range(5)
        for x in range(5)
    ]
    return iota(chi, round_constant)
