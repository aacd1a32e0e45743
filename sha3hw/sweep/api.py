"""The sweep of the public Python API."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

    from sha3hw.design import Design


def run_sweep(
    config: "str | os.PathLike[str] | Iterable[str | Design | Mapping[str, Any]]",
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    retry_failed: bool = False,
    only_stale: bool = False,
    quiet: bool = False,
    **keys: Any,
) -> "pandas.DataFrame":
    """Run a sweep, write its results folder, and return the rows of its results.csv.

    `config` is a config's path or bundled name, a design's name, or a list of designs. Any other
    keyword replaces that key of the config: `targets=["virtex5"]`, `seeds=3`, `until="synth"`.
    Bad input raises `InputError`; a point that fails is a row with a status and a reason.
    """
    from sha3hw.design import Design
    from sha3hw.errors import InputError
    from sha3hw.records import load_results
    from sha3hw.sweep import run
    from sha3hw.sweep.config import UNNAMED, config_from_data, load_config
    from sha3hw.sweep.progress import Progress, console_progress

    if jobs is not None and jobs < 1:
        raise InputError(f"`jobs` must be at least 1, not {jobs}")
    if isinstance(config, str | os.PathLike):
        checked = load_config([os.fspath(config)], keys)
    else:
        designs = [entry.name if isinstance(entry, Design) else entry for entry in config]
        checked = config_from_data(UNNAMED, {"designs": designs, **keys})
    folder = run.default_folder(checked) if out is None else Path(out)
    progress = Progress() if quiet else console_progress()
    run.execute(checked, folder, progress, jobs, scheduler, retry_failed, only_stale)
    return load_results(folder)
