"""A table cut to the needs of a user's own document."""

from dataclasses import replace

from sha3hw.errors import InputError, did_you_mean
from sha3hw.report.table import Column, Table

_UNITS = ("area_unit", "reference")  # columns of a table that has more than one
_NEED_A_UNIT = {"area", "occupied_area", "efficiency", "per_area", "at_100_mhz_per_area"}


def with_columns(table: Table, names: str) -> Table:
    """These columns in this order, by key or title; and those without which a row would mislead."""
    wanted = [name.strip().lower() for name in names.split(",") if name.strip()]
    chosen = [column for name in wanted or [""] for column in _named(table, name)]
    if with_unit := [i for i, column in enumerate(chosen, 1) if column.key in _NEED_A_UNIT]:
        units = (each for each in table.columns if each.key in _UNITS and each not in chosen)
        chosen[with_unit[0] : with_unit[0]] = list(units)
    chosen += (column for column in table.columns if column.key == "source")
    columns = [replace(column, optional=False, instead="") for column in dict.fromkeys(chosen)]
    return replace(table, columns=columns)


def _named(table: Table, name: str) -> list[Column]:
    by_key = [column for column in table.columns if column.key.lower() == name]
    if found := by_key or [column for column in table.columns if column.title.lower() == name]:
        return found
    keys = [column.key for column in table.columns]
    raise InputError(
        f"--columns: this table has no `{name}`, only {', '.join(keys)}{did_you_mean(name, keys)}"
    )


def without_notes(table: Table) -> Table:
    """A row keeps its marks, and loses only their footnotes."""
    sections = [
        [
            replace(row, marks=tuple(dict.fromkeys(replace(mark, why="") for mark in row.marks)))
            for row in section
        ]
        for section in table.sections
    ]
    columns = [replace(column, instead="") for column in table.columns]
    return replace(table, columns=columns, sections=sections, notes=[])
