"""Run cores through our flow and through the stock one, and print what each costs and gives.

The stock flow is `synth_ecp5` and nextpnr at their defaults. Both get the same harness, seed and
time limit for each stage; nothing is cached.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from sha3hw import Design, flow
from sha3hw.errors import StageFailure
from sha3hw.flow import stages

SIX_CORES = [f"{name}-256:{p}" for name in ("keccak-r2", "luffa", "bmw") for p in ("smh", "mmh")]
TARGET = flow.parse_target("ecp5-85k")
HEADER = ("Design", "Flow", "Synthesis (s)", "Place and route (s)", "Peak (MiB)", "Slices", "MHz")


def measure(name: str, which: str, limit: float) -> list[str]:
    row = dict.fromkeys(HEADER, "") | {
        "Design": f"`{name}`",
        "Flow": which.replace("default", "ours"),
    }
    column = "Synthesis (s)"
    with tempfile.TemporaryDirectory() as folder:
        try:
            circuit = Design.parse(name).circuit()
            mapped = stages.synthesise(circuit, TARGET, which, Path(folder, "synthesis"), limit)
            row |= {column: f"{mapped.usage.seconds:.0f}", "Slices": f"{mapped.resources.area:,}"}
            row["Peak (MiB)"] = f"{mapped.usage.peak_mib:,.0f}"
            column = "Place and route (s)"
            routed = stages.place_and_route(
                mapped.netlist, TARGET, which, 1, Path(folder, "route"), limit
            )
            row |= {column: f"{routed.usage.seconds:.0f}", "MHz": f"{routed.mhz:.1f}"}
            row["Peak (MiB)"] = f"{max(mapped.usage.peak_mib, routed.usage.peak_mib):,.0f}"
        except StageFailure as failure:
            row[column] = f"over {limit:g}" if failure.status == "timeout" else failure.status
    return list(row.values())


@click.command(help=__doc__)
@click.argument("designs", nargs=-1)
@click.option("--limit", default=300.0, show_default=True, help="Seconds for each stage.")
@click.option("-j", "jobs", default=2, show_default=True, help="Runs at a time.")
def main(designs: tuple[str, ...], limit: float, jobs: int) -> None:
    flow.warm([TARGET], click.echo)
    runs = [(name, which, limit) for name in designs or SIX_CORES for which in ("default", "stock")]
    click.echo(f"| {' | '.join(HEADER)} |\n| --- | --- |{' ---: |' * (len(HEADER) - 2)}")
    with ProcessPoolExecutor(jobs) as pool:
        for row in pool.map(measure, *zip(*runs, strict=True)):
            click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
