"""The 14 candidates of round 2, and the hash that stands for each."""

from collections.abc import Iterable, Mapping

from sha3hw.report import published
from sha3hw.report.findings.claim import ranked
from sha3hw.report.table import Column, Row, Table

Values = Mapping[str, float]


def candidates(bits: int = 256) -> dict[str, str]:
    """By name. Skein's state is as wide as its digest, as Rogawski et al. have it."""
    rows = published.printed_table("gmu-ratio")
    return {row["algorithm"]: row["hash"].replace("256", str(bits)) for row in rows}


def with_sha2(bits: int = 256) -> dict[str, str]:
    return candidates(bits) | {f"SHA-{bits}": f"sha2-{bits}"}


def column(title: str, unit: str = "", decimals: int = 2, as_printed: bool = False) -> Column:
    return Column(f"{title} {unit}", title, unit, decimals, optional=True, as_printed=as_printed)


def table(title: str, figures: Mapping[Column, Values], notes: Iterable[str] = ()) -> Table:
    """A row for each candidate, by the first column of ours; none if we have no figure."""
    ours = [each for key, each in figures.items() if each and not key.title.startswith("Published")]
    names = dict.fromkeys([*ranked(ours[0]), *candidates()]) if ours else {}
    rows = [
        Row({"algorithm": name} | {key.key: each.get(name) for key, each in figures.items()})
        for name in names
    ]
    return Table(title, [Column("algorithm", "Algorithm"), *figures], [rows], list(notes))
