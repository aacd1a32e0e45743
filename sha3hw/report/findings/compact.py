"""The claims of the two papers on a single hash: Mikami's Luffa and Provelengios's Keccak."""

from sha3hw.records import Point
from sha3hw.report import published
from sha3hw.report.findings.claim import Evidence, Finding, Topic
from sha3hw.report.names import candidate
from sha3hw.report.notes import is_standard_cells
from sha3hw.report.selection import by_target
from sha3hw.report.table import Column, Row, Table, counted, listed

ABOUT = 1.25
PLAIN, PIPELINED = "keccak-512:provelengios", "keccak-512:provelengios-pip"
WITH_DSP = ("keccak-512:provelengios-dsp", "keccak-512:provelengios-dsp2")


def _smallest_area(point: Point) -> float:
    return min([point.area or 0, *(each.area for each in point.curve)])


def smallest_luffa(evidence: Evidence) -> Topic:
    points = [p for p in evidence.points("mikami") if candidate(p.hash) == "luffa" and p.area]
    cells = sorted((p for p in points if is_standard_cells(p.target)), key=_smallest_area)
    papers: dict[str, float] = {}
    for paper in published.implementations("mikami"):
        if paper.area_unit == "GE":
            papers.setdefault(paper.design, paper.area)
    smallest = min(papers, key=papers.__getitem__)
    ours = {point.design: _smallest_area(point) for point in reversed(cells)}
    luts = {
        point.design: point.resources.luts
        for point in points
        if point.resources and point.target.family == "virtex5"
    }
    finding = Finding(
        "Luffa scales down to about 10 kGE",
        f"{papers[smallest]:,.0f} GE in TSMC 90 nm",
        f"the smallest Luffa core is at most {ABOUT} times the published gate count",
        f"{ours[cells[0].design]:,.0f} GE for {cells[0].design} on {cells[0].target.name}"
        if cells
        else "",
        min(ours.values()) <= ABOUT * papers[smallest] if smallest in ours else None,
        evidence.gap("mikami", [] if smallest in ours else [f"{smallest} in standard cells"]),
    )
    rows = [
        Row(
            {
                "design": design,
                "area": ours.get(design),
                "paper": area,
                "luts": luts.get(design),
                "paper_luts": on_fpga.luts if on_fpga else None,
            }
        )
        for design, area in papers.items()
        for on_fpga in [published.on_same_device(design, "virtex5")]
        if points
    ]
    columns = [
        Column("design", "Design", code=True),
        Column("area", "Smallest area", "GE", 0),
        Column("paper", "Published", "GE", 0),
        Column("luts", "On Virtex 5", "LUTs", 0),
        Column("paper_luts", "Published", "LUTs", 0),
    ]
    note = "A gate equivalent is each library's own NAND, so gate counts compare only roughly."
    table = Table("Three small Luffa-256 cores", columns, [rows], [note])
    return Topic("Small cores", "Mikami", [finding], [table])


def keccak_approaches(evidence: Evidence) -> Topic:
    targets = {
        name: {point.design: point for point in points}
        for name, points in by_target(evidence.points("provelengios")).items()
    }
    findings = [_mid_round_register(evidence, targets), _dsp_blocks(evidence, targets)]
    return Topic("Approaches to one Keccak core", "Provelengios", findings, [])


def _paper(design: str) -> published.Implementation:
    return next(row for row in published.implementations("provelengios") if row.design == design)


def _mid_round_register(evidence: Evidence, targets: dict[str, dict[str, Point]]) -> Finding:
    ratios = {
        name: with_register / without
        for name, designs in targets.items()
        if {PLAIN, PIPELINED} <= set(designs)
        and (with_register := designs[PIPELINED].throughput_gbps)
        and (without := designs[PLAIN].throughput_gbps)
    }
    paper = _paper(PIPELINED).throughput_gbps / _paper(PLAIN).throughput_gbps
    return Finding(
        "A mid-round register does not help one Keccak message",
        f"{paper:.2f} times the throughput without it, on Virtex 5",
        "throughput is no higher with the register, on every target with a frequency",
        listed(f"{ratio:.2f} times on {name}" for name, ratio in ratios.items()),
        max(ratios.values()) <= 1 if ratios else None,
        evidence.gap("provelengios", [] if ratios else [f"{PLAIN} and {PIPELINED}, routed"]),
    )


def _dsp_blocks(evidence: Evidence, targets: dict[str, dict[str, Point]]) -> Finding:
    wanted = (PLAIN, *WITH_DSP)
    ours = [
        (point.resources.area, point.resources.dsps, point.cycles.latency_cycles)
        for design in wanted
        if (point := targets.get("artix7", {}).get(design)) and point.resources and point.cycles
    ]
    theirs = [(row.area, row.dsps or 0, row.latency_cycles) for row in map(_paper, wanted)]
    complete = len(ours) == len(wanted)

    def described(costs: list[tuple[float, int, int]], device: str) -> str:
        kinds = ("plain", "with DSPs", "with DSPs and their registers")
        parts = (
            f"{kind}, {area:,.0f} slices, {counted(dsps, 'DSP')} and {cycles} cycles"
            for kind, (area, dsps, cycles) in zip(kinds, costs, strict=True)
        )
        return f"on {device}: {'; '.join(parts)}"

    return Finding(
        "DSP blocks do not help Keccak",
        described(theirs, "Virtex 5"),
        "neither DSP core takes fewer slices or fewer cycles than the plain one; there is no open "
        "router for these devices, so frequency is not judged",
        described(ours, "artix7") if complete else "",
        all(area >= ours[0][0] and cycles >= ours[0][2] for area, _, cycles in ours)
        if complete
        else None,
        evidence.gap(
            "provelengios", [] if complete else ["the plain and both DSP cores on artix7"]
        ),
    )
