"""Times the commands that a user waits for. Large results repeat the committed points."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click
import psutil

from benchmarks.large_results import repeated
from benchmarks.printing import print_table
from sha3hw.records import write_results
from sha3hw.report.formats import FORMATS

MANY_POINTS = """
designs: [{hash: [sha3-224, sha3-256, sha3-384, sha3-512, keccak-256], copies: 1..50, stages: 1..4}]
targets: [ecp5-25k, ecp5-45k, ecp5-85k, spartan3, virtex2, virtex4, virtex5, artix7, cyclone4,
  cyclone5]
"""


def cost(folder: Path, *arguments: str) -> tuple[float, int]:
    """Seconds, and the most MiB of the command's own process, without its workers and tools."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "sha3hw", *arguments]
    environment = os.environ | {"SHA3HW_CACHE": str(folder / "cache")}
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    # Sampled, because a child's `ru_maxrss` starts from its parent's.
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise click.ClickException(f"`sha3hw {' '.join(arguments)}` failed")
    return time.perf_counter() - started, peak // 2**20


def costs(folder: Path, rows: int) -> Iterator[tuple[str, float, int]]:
    yield "sha3hw --help", *cost(folder, "--help")
    # The tools and the placer compile themselves on first use.
    cost(folder, "sweep", "luffa-256:one-step")
    yield "sha3hw sweep mmh, uncached", *cost(folder, "sweep", "mmh")
    yield "The same again", *cost(folder, "sweep", "mmh")
    (folder / "many.yaml").write_text(MANY_POINTS, encoding="utf-8")
    yield "A dry run of 10,000 points", *cost(folder, "sweep", "many.yaml", "--dry-run")
    write_results(repeated(rows), folder)
    reports = (cost(folder, "report", ".", "--format", name) for name in FORMATS)
    yield f"A report of {rows:,} rows, in the slowest format", *max(reports)
    yield f"A page of {rows:,} rows", *cost(folder, "page", ".")


@click.command(help=__doc__)
@click.option("--rows", type=click.IntRange(1), default=10_000, show_default=True)
def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        columns = {"Command": None, "Time (s)": 1, "Its own process (MiB)": 0}
        print_table(columns, costs(Path(folder), rows))


if __name__ == "__main__":
    main()
