"""From a circuit to a mapped netlist of the core alone."""

import re

from sha3hw.circuit import Circuit
from sha3hw.errors import StageFailure
from sha3hw.flow import netlist
from sha3hw.flow.families.standard_cells import library_files
from sha3hw.flow.keys import is_tuned, synthesis_files
from sha3hw.flow.netlist import Module
from sha3hw.flow.rewriting import rewrite_ecp5
from sha3hw.flow.runner import Job
from sha3hw.flow.targets import Target
from sha3hw.flow.tools import YOSYS

LOG = "synth.log"


def renamed_rtlil(circuit: Circuit) -> str:
    """The circuit with its top module called `core`, so that no script holds a user's name."""
    text = circuit.rtlil
    if circuit.top != netlist.TOP:
        text = re.sub(rf"(?m)^(\s*(?:module|cell) \\{netlist.TOP})(?=\s)", r"\1$inner", text)
        top = rf"(?m)^module \\{re.escape(circuit.top)}(?=\s)"
        text = re.sub(top, rf"module \\{netlist.TOP}", text)
    return text


def run_yosys(job: Job, script: str = "synth.ys", log: str = LOG) -> None:
    # Yosys loses its standard output once ABC has run, so the log is a file of its own.
    try:
        job.run(YOSYS, ["-q", "-l", log, "-s", script], f"{log}.console")
    except StageFailure as failure:
        text = job.log(log)
        reason = failure.reason
        if failure.status == "error" and (error := re.search(r"ERROR: *(.+)", text)):
            reason = reason if "memory" in reason else f"yosys failed: {error[1].strip()[:300]}"
        raise StageFailure(failure.status, reason, text + failure.log) from None


def map_core(circuit: Circuit, target: Target, recipe: str, job: Job) -> Module:
    job.write("core.il", renamed_rtlil(circuit))
    for name, content in (synthesis_files(target, recipe) | library_files(target)).items():
        job.write(name, content)
    run_yosys(job)
    finish = rewrite_ecp5 if is_tuned(target, recipe) else netlist.slim
    return finish(netlist.load(job.read("synthesised.json")), circuit.clocks)
