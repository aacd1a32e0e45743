"""A table as Markdown, CSV, LaTeX or HTML, or for a terminal. Users' text stays text in each."""

import shutil
import sys
from collections.abc import Callable

import click

from sha3hw.report.formats import html, latex, plain
from sha3hw.report.table import Table

FORMATS: dict[str, Callable[[Table], str]] = {
    "md": plain.markdown,
    "csv": plain.csv,
    "latex": latex.latex,
    "html": html.html,
}


def show(table: Table, format_name: str | None = None) -> None:
    """Print a table: by default fitted to the terminal, or as Markdown into a pipe or a file."""
    if format_name is None and sys.stdout.isatty():
        echo(plain.terminal(table, shutil.get_terminal_size().columns))
    else:
        echo(FORMATS[format_name or "md"](table))


def echo(text: str) -> None:
    """Redirected output is UTF-8 with LF line ends on every system."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        click.echo(text, nl=False)
    else:
        click.echo(text.encode("utf-8"), nl=False)
