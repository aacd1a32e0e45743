"""Times `sha3hw report` and `sha3hw page` on the committed points, repeated under other names."""

import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import click

from sha3hw.records import Results, read_results, write_results
from sha3hw.report.formats import FORMATS

RESULTS = Path(__file__).resolve().parents[1] / "results"


def repeated(rows: int) -> Results:
    files = sorted(RESULTS.glob("*/results.json"))
    committed = [point for file in files for point in read_results(file).current]
    points = [
        point.model_copy(update={"design": f"{point.design},row={number}"})
        for number, point in zip(range(rows), cycle(committed))
    ]
    return Results(name="repeated", points=points)


@click.command(help=__doc__)
@click.option("--rows", type=click.IntRange(1), default=10_000, show_default=True)
def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_results(repeated(rows), Path(folder))
        for command in [*(["report", "--format", name] for name in FORMATS), ["page"]]:
            started = time.perf_counter()
            arguments = [sys.executable, "-m", "sha3hw", *command, folder]
            subprocess.run(arguments, check=True, capture_output=True)
            click.echo(f"{' '.join(command):22} {time.perf_counter() - started:5.1f} s")


if __name__ == "__main__":
    main()
