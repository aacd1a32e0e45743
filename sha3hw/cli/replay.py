"""`sha3hw replay`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from sha3hw.errors import StageFailure


@click.command("replay")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("design")
@click.option("--target", "-t", help="Needed if the design has results on several.")
@click.option("--seed", type=click.IntRange(1, 10**6), help="Default: the seed of the median run.")
@click.option("--out", "-o", type=Path, metavar="DIR", help="Default: replay-<design>-<target>.")
@click.option("--config", metavar="CONFIG", help="Where to find your own RTL or Liberty file.")
def replay_command(folder: Path, design: str, **options: Any) -> None:
    """Write a folder that rebuilds one point of the results in DIR without sha3hw."""
    from sha3hw.sweep.replay import write_replay

    try:
        out = write_replay(folder, design, partial(click.echo, err=True), **options)
    except (StageFailure, OSError) as failure:
        raise click.ClickException(str(failure)) from None
    click.echo(f"Wrote {out}. To rebuild the point, run `python rebuild.py` in it.")
