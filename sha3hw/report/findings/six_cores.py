"""What Akin et al. conclude from their six cores."""

from collections.abc import Iterable
from dataclasses import dataclass

from sha3hw.records import Point
from sha3hw.report import published
from sha3hw.report.findings.claim import MAIN_TARGET, Evidence, Finding, Topic, in_order, ranked
from sha3hw.report.names import candidate, is_plain
from sha3hw.report.selection import by_target, grouped
from sha3hw.report.table import Column, Row, Table

THREE = {"keccak": "Keccak", "luffa": "Luffa", "bmw": "BMW"}
PAPER_DEVICE = "Virtex 4"  # its slice is the same as ECP5's


def one_of_three(hash_name: str) -> str | None:
    stem = candidate(hash_name)
    return THREE.get("keccak" if stem == "sha3" else stem) if hash_name.endswith("-256") else None


@dataclass(frozen=True)
class Six:
    """Efficiency and throughput of the three algorithms, single- and multi-message."""

    figures: dict[tuple[str, str], tuple[float, float]]

    @classmethod
    def of(cls, cores: Iterable[Point | published.Implementation]) -> "Six":
        """Of several cores of one kind, the most efficient."""
        return cls(
            {
                (name, core.method): (core.efficiency, core.throughput_gbps)
                for core in sorted(cores, key=lambda core: core.efficiency or 0)
                if (name := one_of_three(core.hash)) and core.efficiency and core.throughput_gbps
            }
        )

    @property
    def absent(self) -> list[str]:
        kinds = [(name, method) for name in THREE.values() for method in ("SMH", "MMH")]
        return [" ".join(kind) for kind in kinds if kind not in self.figures]

    @property
    def efficiency(self) -> dict[str, float]:
        return {" ".join(kind): pair[0] for kind, pair in self.figures.items()}

    @property
    def throughput(self) -> dict[str, float]:
        return {" ".join(kind): pair[1] for kind, pair in self.figures.items()}

    @property
    def gain(self) -> dict[str, float]:
        return {
            name: self.figures[name, "MMH"][0] / self.figures[name, "SMH"][0]
            for name in THREE.values()
            if (name, "MMH") in self.figures and (name, "SMH") in self.figures
        }


def single_against_multi(evidence: Evidence) -> Topic:
    devices = grouped(published.implementations("akin"), lambda row: row.device)
    paper = Six.of(devices[PAPER_DEVICE])
    ours = Six.of(point for point in evidence.timed("mmh") if is_plain(point))
    gain = "MMH's efficiency ÷ SMH's"
    claims = [
        (
            "MMH beats SMH in efficiency for all three",
            "gain",
            f"the gain, {gain}, is above 1",
            None,
        ),
        ("BMW gains most from MMH", "gain", "BMW's gain is the highest", (0, "BMW")),
        ("Luffa gains least from MMH", "gain", "Luffa's gain is the lowest", (-1, "Luffa")),
        ("BMW has the highest throughput", "throughput", "a BMW core is first", (0, "BMW")),
        ("Keccak is the most efficient", "efficiency", "a Keccak core is first", (0, "Keccak")),
    ]
    units = {"gain": "times", "throughput": "Gbit/s", "efficiency": "Mbit/s per slice"}
    findings = []
    for claim, metric, rule, place in claims:
        figures = getattr(ours, metric)
        if ours.absent:
            holds = None
        elif place:
            holds = ranked(figures)[place[0]].startswith(place[1])
        else:
            holds = min(figures.values()) > 1
        findings.append(
            Finding(
                claim,
                f"{in_order(getattr(paper, metric), units[metric], 3)} on {PAPER_DEVICE}",
                rule,
                f"{in_order(figures, units[metric], 3)} on {MAIN_TARGET}" if figures else "",
                holds,
                evidence.gap("mmh", ours.absent),
            )
        )
    measured = {
        name: Six.of(points)
        for name, points in by_target(filter(is_plain, evidence.points("targets", "mmh"))).items()
    }
    measured[f"{MAIN_TARGET}, best designs"] = Six.of(evidence.timed("best"))
    sections = [
        [_row(name, "measured", six) for name, six in measured.items() if six.gain],
        [_row(name, "Akin et al.", Six.of(rows)) for name, rows in devices.items()],
    ]
    columns = [
        Column("target", "Target"),
        Column("source", "Source"),
        *(Column(name, f"{name}'s gain", "", 2) for name in THREE.values()),
        Column("throughput", "Highest throughput"),
        Column("efficiency", "Most efficient"),
    ]
    table_notes = [
        f"Gain is {gain}. A winner is named only where all six cores have a frequency.",
        *(f"Missing: {gap}." for name in ("targets", "best") if (gap := evidence.gap(name))),
    ]
    table = Table("The same comparison on each target", columns, sections, table_notes)
    return Topic("Single- against multi-message hashing", "Akin", findings, [table])


def _row(target: str, source: str, six: Six) -> Row:
    winners = {
        metric: ranked(getattr(six, metric))[0]
        for metric in ("throughput", "efficiency")
        if not six.absent
    }
    return Row({"target": target, "source": source, **six.gain, **winners})
