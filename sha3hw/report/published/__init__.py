"""The five papers' own figures, as data. They are never mixed into measured results."""

import csv
import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict


class Source(BaseModel):
    model_config = ConfigDict(frozen=True)

    authors: str
    title: str
    tools: str
    printed_gbps: float
    caveat: str

    @property
    def citation(self) -> str:
        return f"Published by {self.authors} in “{self.title}”, with {self.tools}."


class Implementation(BaseModel):
    """One row of a paper's table of results."""

    model_config = ConfigDict(frozen=True)

    source: Source
    design: str  # our name for the same architecture
    algorithm: str
    variant: str = ""
    device: str
    family: str = ""  # our target family for the same device, if there is one
    block_bits: int
    rounds: int | None = None
    messages_in_flight: int
    latency_cycles: int
    area: float
    area_unit: str
    luts: int | None = None
    ffs: int | None = None
    dsps: int | None = None
    mhz: float
    printed_throughput: float

    @property
    def hash(self) -> str:
        return self.design.partition(":")[0]

    @property
    def method(self) -> str:
        return "MMH" if self.messages_in_flight > 1 else "SMH"

    @property
    def throughput_gbps(self) -> float:
        return self.printed_throughput * self.source.printed_gbps

    @property
    def efficiency(self) -> float:
        return self.throughput_gbps * 1000 / self.area


def _text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


@cache
def source(paper: str) -> Source:
    return Source(**tomllib.loads(_text("sources.toml"))[paper])


@cache
def printed_table(name: str) -> list[dict[str, str]]:
    """The rows of one CSV file, without their empty cells."""
    rows = csv.DictReader(_text(f"{name}.csv").splitlines())
    return [{key: value for key, value in row.items() if value} for row in rows]


@cache
def implementations(paper: str) -> list[Implementation]:
    return [
        Implementation.model_validate({**row, "source": source(paper)})
        for row in printed_table(paper)
    ]


@cache
def _by_design_and_family() -> dict[tuple[str, str], Implementation]:
    rows = [row for paper in ("akin", "mikami") for row in implementations(paper) if row.family]
    return {(row.design, row.family): row for row in reversed(rows)}  # the first is the smallest


def on_same_device(design: str, family: str) -> Implementation | None:
    """The published figures of this design on this FPGA family, if a paper has them."""
    return _by_design_and_family().get((design, family))
