"""Plots: each kind builds a `Chart` of plain data, and one module draws them all."""

from collections.abc import Sequence
from pathlib import Path

from sha3hw.records import write_atomically
from sha3hw.report.plots.chart import Chart

PICTURE_FORMATS = ("png", "svg", "pdf")


def write_chart(
    chart: Chart, folder: Path, formats: Sequence[str], only_if_changed: bool = False
) -> list[Path]:
    """Write a file in each format. Each carries the chart's fingerprint in its metadata."""
    paths = [folder / f"{chart.name}.{suffix}" for suffix in formats]
    stamp = chart.fingerprint.encode()
    if only_if_changed and all(path.is_file() and stamp in path.read_bytes() for path in paths):
        return paths

    from sha3hw.report.plots.draw import pictures

    for path, picture in zip(paths, pictures(chart, formats), strict=True):
        write_atomically(path, picture)
    return paths
