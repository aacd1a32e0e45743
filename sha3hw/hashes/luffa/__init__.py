"""Luffa, version 2."""

from collections.abc import Callable, Sequence

from sha3hw.describe import (
    Hash,
    Machine,
    Padding,
    Parameter,
    Preset,
    Settings,
    divisors,
    stages,
    unroll,
)
from sha3hw.hashes.luffa.compact import COMPACT
from sha3hw.hashes.luffa.parallel import ParallelLuffa
from sha3hw.hashes.luffa.steps import STEPS


def _if_parallel(choices: Sequence) -> Callable[[Settings], Sequence]:
    """The compact data paths have only the first choice."""
    return lambda earlier: choices if earlier["datapath"] == "parallel" else choices[:1]


def _buffering(earlier: Settings) -> Sequence[str]:
    needs = {
        "datapath": "parallel",
        "unroll": 1,
        "stages": 1,
        "absorb": "cycle",
        "constants": "stored",
    }
    return ("no", "yes") if all(earlier[name] == needs[name] for name in needs) else ("no",)


class Luffa(Hash):
    title = "Luffa"
    rounds = STEPS
    padding = Padding(256)

    def __init__(self, family: str, digest_bits: int) -> None:
        super().__init__(family, digest_bits)
        three_lanes = digest_bits <= 256
        self.parameters = (
            Parameter(
                "datapath",
                "a step function for every lane, or one of the compact ones",
                ("parallel", *COMPACT) if three_lanes else ("parallel",),
            ),
            unroll(_if_parallel(divisors(STEPS)), "steps"),
            stages(lambda earlier: 6 if earlier["datapath"] == "parallel" else 1),
            Parameter(
                "absorb",
                "inject the block in a cycle of its own, or together with a step",
                _if_parallel(("cycle", "round")),
                lambda earlier: "cycle" if earlier["stages"] == 1 else "round",
            ),
            Parameter("sbox", "S-boxes as tables or as logic", ("table", "logic"), keeps_cuts=True),
            Parameter(
                "constants",
                "the steps' constants",
                _if_parallel(("stored", "generated")),
                keeps_cuts=True,
            ),
            Parameter(
                "size",
                "the digest size; at run time, mode 0 is 224 bits and mode 1 is 256",
                _if_parallel(("fixed", "run-time") if three_lanes else ("fixed",)),
                keeps_cuts=True,
                explored=False,
            ),
            Parameter(
                "buffer",
                "register the block before it is injected: more flip-flops, fewer LUTs",
                _buffering,
                keeps_cuts=True,
            ),
        )
        self.presets = {
            "smh": Preset("Akin et al.: one step a cycle, and a cycle to inject"),
            "mmh": Preset(
                "Akin et al.: a cut in the middle of MixWord's ladder",
                {"stages": 2, "absorb": "cycle"},
                cuts=("cut",),
            ),
            "tillich": Preset(
                "Tillich et al.: generated constants, and one core for 224 and 256 bits",
                {"constants": "generated", "size": "run-time" if three_lanes else "fixed"},
            ),
            "gmu": Preset("Rogawski et al.: 8 cycles a block", {"absorb": "round"}),
        }
        if three_lanes:
            self.presets |= {
                "one-step": Preset("Mikami et al.: one step function", {"datapath": "one-step"}),
                "half-step": Preset("Mikami et al.: half of one", {"datapath": "half-step"}),
                "six-sbox": Preset(
                    "Mikami et al.: six S-boxes and one MixWord", {"datapath": "six-sbox"}
                ),
            }

    def machine(self, settings: Settings) -> Machine:
        if settings["datapath"] in COMPACT:
            return COMPACT[settings["datapath"]](self.digest_bits, settings["sbox"])
        return ParallelLuffa(self.digest_bits, settings)
