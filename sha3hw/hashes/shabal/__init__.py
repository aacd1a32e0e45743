"""Shabal."""

from sha3hw.describe import (
    ADDERS,
    Hash,
    Machine,
    Padding,
    Parameter,
    Preset,
    Settings,
    stages,
    unroll,
)
from sha3hw.hashes.shabal.machines import Plain, Streamed
from sha3hw.hashes.shabal.steps import STEPS

PARAMETERS = (
    Parameter(
        "datapath",
        "take and add a word at a time beside the steps, or all at once in cycles of their own",
        ("streamed", "plain"),
    ),
    unroll([1, 2, 4], "steps"),
    stages(3),
    ADDERS,
)

PRESETS = {
    "smh": Preset("the same as gmu"),
    "mmh": Preset("a stage for each of the step's two multiplications", {"stages": 2}),
    "tillich": Preset(
        "Tillich et al.: a step a cycle, and a cycle each before and after P", {"datapath": "plain"}
    ),
    "gmu": Preset("Rogawski et al.: 49 cycles a block"),
}


class Shabal(Hash):
    title = "Shabal"
    rounds = STEPS
    padding = Padding(512)
    parameters = PARAMETERS
    presets = PRESETS

    def machine(self, settings: Settings) -> Machine:
        kind = Streamed if settings["datapath"] == "streamed" else Plain
        return kind(self.digest_bits, settings["unroll"], settings["adders"])
