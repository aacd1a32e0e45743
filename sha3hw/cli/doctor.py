"""`sha3hw doctor`."""

import click


@click.command("doctor")
def doctor_command() -> None:
    """Show which tools and libraries are found, and how to install the others.

    The exit status is 1 if the default target, ecp5-85k, cannot be built.
    """
    from sha3hw.flow.inventory import inventory
    from sha3hw.sim.cxxrtl import compiler

    items = inventory(" ".join(compiler()))
    width = max(len(item.name) for item in items)
    for item in items:
        state = (
            click.style("found  ", fg="green") if item.found else click.style("missing", fg="red")
        )
        click.echo(f"{state}  {item.name:{width}}  {item.detail}")
        click.echo(f"{'':7}  {'':{width}}  for {item.purpose}")
    if any(item.required and not item.found for item in items):
        raise SystemExit(1)
