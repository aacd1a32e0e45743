"""A table as a small HTML document."""

from typing import Any

from sha3hw.report.table import Table, lay_out


def render_template(name: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sha3hw.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(name).render(values)


def html(table: Table) -> str:
    layout = lay_out(table)
    classes = [
        "number" if column.numeric else "code" if column.code else "text"
        for column in layout.columns
    ]
    return render_template("table.html", layout=layout, classes=classes)
