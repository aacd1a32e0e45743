"""Claims about the whole field of 14 round-2 candidates."""

from collections.abc import Iterable, Mapping

from sha3hw.records import Point, Resources, Run
from sha3hw.report import published
from sha3hw.report.baseline import against_sha2, overall_efficiency
from sha3hw.report.findings.claim import MAIN_TARGET, Evidence, Finding, Topic, in_order, ranked
from sha3hw.report.names import candidate, is_plain
from sha3hw.report.notes import is_standard_cells
from sha3hw.report.selection import by_target
from sha3hw.report.table import Column, Row, Table, listed

AGREEMENT = 0.7
FEWEST_RANKED = 5
CORRELATES = f"Spearman's rank correlation with the paper's order is at least {AGREEMENT}"

Figures = Mapping[str, float]


def _candidates() -> dict[str, str]:
    return {
        candidate(row["hash"]): row["algorithm"] for row in published.printed_table("gmu-ratio")
    }


def _by_candidate(points: Iterable[Point]) -> dict[str, Point]:
    """One point for each candidate: of several versions or state sizes, the first listed."""
    names, found = _candidates(), dict[str, Point]()
    for point in points:
        if name := names.get(candidate(point.hash)):
            found.setdefault(name, point)
    return found


def _absent(measured: Iterable[str]) -> list[str]:
    return sorted(set(_candidates().values()) - set(measured))


def rank_correlation(ours: Figures, theirs: Figures) -> float | None:
    """Spearman's, over the names that both have."""
    from scipy.stats import spearmanr

    names = [name for name in theirs if name in ours]
    columns = [[figures[name] for name in names] for figures in (ours, theirs)]
    if len(names) < FEWEST_RANKED or any(len(set(column)) == 1 for column in columns):
        return None
    return float(spearmanr(*columns).statistic)


def _ranking(claim: str, ours: Figures, theirs: Figures, unit: str, gap: str) -> Finding:
    correlation = rank_correlation(ours, theirs)
    measured = f"{in_order(ours, unit, 3)} lead" if ours else ""
    if correlation is not None:
        measured += f"; the rank correlation is {correlation:.2f} over {len(ours)} candidates"
    holds = None if correlation is None else correlation >= AGREEMENT
    return Finding(claim, f"{in_order(theirs, unit, 3)} lead", CORRELATES, measured, holds, gap)


def _table(title: str, figures: dict[Column, Figures], notes: Iterable[str] = ()) -> Table:
    """A row for each candidate, in the order of the first column."""
    first = next(iter(figures.values()))
    names = [*ranked(first), *_absent(first)] if first else []
    rows = [
        Row({"algorithm": name} | {column.key: each.get(name) for column, each in figures.items()})
        for name in names
    ]
    return Table(title, [Column("algorithm", "Algorithm"), *figures], [rows], list(notes))


def _column(title: str, unit: str = "", decimals: int = 2) -> Column:
    return Column(f"{title} {unit}", title, unit, decimals)


def candidates_for_mmh(evidence: Evidence) -> Topic:
    guess = {
        row["algorithm"]: float(row["at_100_mhz_per_area"])
        for row in published.printed_table("akin-1")
    }
    points = list(filter(is_plain, evidence.timed("field-mmh")))
    single, multi = (
        _by_candidate(p for p in points if p.preset == each) for each in ("smh", "mmh")
    )
    efficiency = {name: point.efficiency or 0 for name, point in multi.items()}
    picked = set(ranked(guess)[:3])
    enough = len(multi) >= FEWEST_RANKED and picked <= set(multi)
    measured = f"{in_order(efficiency, 'Mbit/s per slice', 5)} lead" if multi else ""
    if (correlation := rank_correlation(efficiency, guess)) is not None:
        measured += f"; the rank correlation with the paper's estimate is {correlation:.2f}"
    finding = Finding(
        "Keccak, Luffa and BMW are the best candidates for MMH",
        f"{in_order(guess, 'Gbit/s', 3)} lead in Tillich's figures scaled to 100 MHz and 100 kGE",
        f"their mmh presets are the three most efficient on {MAIN_TARGET}",
        measured,
        set(ranked(efficiency)[:3]) == picked if enough else None,
        evidence.gap("field-mmh", _absent(multi)),
    )
    before = {name: point.efficiency or 0 for name, point in single.items()}
    table = _table(
        f"Every candidate, pipelined, on {MAIN_TARGET}",
        {
            _column("MMH", "Mbit/s/slice"): efficiency,
            _column("SMH", "Mbit/s/slice"): before,
            _column("Gain"): {n: efficiency[n] / before[n] for n in efficiency if n in before},
            _column("MMH", "Gbit/s"): {n: point.throughput_gbps or 0 for n, point in multi.items()},
            _column("Published estimate", "Gbit/s"): guess,
        },
    )
    return Topic("The best candidates for pipelining", "Akin", [finding], [table])


def _at_its_fastest(point: Point) -> Point:
    """The fast end of its curve, since Tillich et al. synthesise for the highest throughput."""
    if not (end := point.faster_end):
        return point
    figures = {"resources": Resources(area=end.area), "runs": [Run(seed=1, mhz=end.mhz)]}
    return point.model_copy(update=figures)


def standard_cell_ranking(evidence: Evidence) -> Topic:
    timed = [p for p in evidence.points("tillich") if p.efficiency and is_standard_cells(p.target)]
    library = next(iter(by_target(timed).values()), [])
    ours = _by_candidate(_at_its_fastest(p) for p in library if p.preset == "tillich")
    # The paper has Skein at two state sizes: compare with the one that was measured.
    skein = "skein512" if "Skein" in ours and "skein512" in ours["Skein"].hash else "skein256"
    theirs = {
        row.algorithm: row
        for row in published.implementations("tillich")
        if row.algorithm != "SHA-2" and (row.algorithm != "Skein" or row.hash.startswith(skein))
    }
    figures: dict[Column, Figures] = {}
    correlations = []
    for metric, title, unit, decimals in (
        ("throughput_gbps", "Throughput", "Gbit/s", 2),
        ("area", "Area", "GE", 0),
        ("efficiency", "Efficiency", "Mbit/s/GE", 3),
    ):
        pair = [{n: getattr(row, metric) for n, row in side.items()} for side in (ours, theirs)]
        figures[_column(title, unit, decimals)] = pair[0]
        figures[_column("Published", unit, decimals)] = pair[1]
        if (correlation := rank_correlation(*pair)) is not None:
            correlations.append(f"{correlation:.2f} in {title.lower()}")
    throughput, published_throughput, *_ = figures.values()
    finding = _ranking(
        "The 14 rank by throughput in standard cells as published",
        throughput,
        published_throughput,
        "Gbit/s",
        evidence.gap("tillich", _absent(ours)),
    )
    notes = [f"The rank correlation is {listed(correlations)}."] if correlations else []
    notes.append("Each figure is from the fast end of the core's curve, as the paper's are.")
    notes.append("The libraries differ, so only the orders compare.")
    title = f"The candidates on {library[0].target.name}" if library else ""
    return Topic("Standard cells", "Tillich", [finding], [_table(title, figures, notes)])


def fpga_ranking(evidence: Evidence) -> Topic:
    points = [p for p in evidence.points("gmu") if not is_standard_cells(p.target)]
    pairs = against_sha2([point for point in points if point.preset == "gmu"])
    ratios = {
        bits: {
            name: overall_efficiency(pairs[point.design])
            for name, point in _by_candidate(
                point for point in points if point.design in pairs and point.digest_bits == bits
            ).items()
        }
        for bits in (256, 512)
    }
    theirs = {
        row["algorithm"]: float(row["Overall"]) for row in published.printed_table("gmu-ratio")
    }
    gaps = {
        bits: evidence.gap(
            "gmu",
            [f"{name}-{bits}" for name in _absent(ours)] if ours else [f"SHA-{bits} and all 14"],
        )
        for bits, ours in ratios.items()
    }
    findings = [
        _ranking(
            "The 14 rank by throughput per area on FPGAs as published",
            ratios[256],
            theirs,
            "times SHA-256's",
            gaps[256],
        ),
        _only_these_beat_sha2(
            256, ranked(theirs)[:3], in_order(theirs, "times SHA-256's", 4), ratios[256], gaps[256]
        ),
        _only_these_beat_sha2(
            512, ["Keccak", "CubeHash"], "stated without figures", ratios[512], gaps[512]
        ),
    ]
    targets = listed(pair.point.target.name for group in pairs.values() for pair in group)
    table = _table(
        "Throughput per area over SHA-2's",
        {
            _column("Measured", "256 bits"): ratios[256],
            Column("published", "Published", "256 bits", 2, as_printed=True): theirs,
            _column("Measured", "512 bits"): ratios[512],
        },
        [f"Geometric means: ours over {targets}, where a core routes; theirs over 7 families."],
    )
    return Topic("FPGAs", "GMU", findings, [table])


def _only_these_beat_sha2(
    bits: int, named: list[str], theirs: str, ours: Figures, gap: str
) -> Finding:
    winners = {name for name, ratio in ours.items() if ratio > 1}
    refuted = winners != set(named) & set(ours)
    enough = set(named) <= set(ours) and len(ours) >= FEWEST_RANKED
    shown = {name: ours[name] for name in ours if name in winners or name in named}
    return Finding(
        f"Only {listed(named)} beat SHA-{bits}",
        theirs,
        f"these, and no others, have more throughput per area than SHA-{bits}",
        in_order(shown, f"times SHA-{bits}'s") + "; no other is above 1" if shown else "",
        False if refuted else True if enough else None,
        gap,
    )
