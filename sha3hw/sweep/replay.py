"""A folder that rebuilds one stored point without sha3hw."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sha3hw import flow
from sha3hw.design import Design
from sha3hw.errors import InputError, did_you_mean
from sha3hw.records import Point, Results, read_results
from sha3hw.sweep.cache import file_name
from sha3hw.sweep.config import Pair, config_from_data, load_config
from sha3hw.sweep.folder import other_tools
from sha3hw.sweep.run import tool_versions
from sha3hw.sweep.unwired import without_wires
from sha3hw.vendors import project


def write_replay(
    folder: Path,
    design: str,
    notify: Callable[[str], None],
    target: str | None = None,
    seed: int | None = None,
    out: Path | None = None,
    config: str | None = None,
    tool: str | None = None,
    part: str | None = None,
    mhz: int | None = None,
) -> Path:
    """Returns the folder that it wrote."""
    from sha3hw.flow import stages
    from sha3hw.flow.replay import write_sources

    results = read_results(folder)
    point = find_point(results, folder, design, target)
    pair = find_pair(results, point, config)
    part = tool and project.part_for(tool, pair.target.device, part)
    out = out or Path(f"replay-{file_name(' '.join(point.key))}")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder; choose another with --out")
    for missing in flow.missing_tools([pair.target], until_synth=bool(tool)):
        if missing.fatal:
            raise InputError(str(missing))

    circuit = pair.design.circuit()
    if circuit.fingerprint != point.design_fingerprint:
        notify("The core has changed since these results, so the replay's figures will differ.")
    if tool and part:
        write_sources(circuit, pair.target, out)
        project.write_project(out, tool, part, mhz or project.DEFAULT_MHZ, point.design, circuit)
        return out
    if flow.fingerprint(pair.target) != point.flow_fingerprint:
        notify("The flow has changed since these results, so the replay's figures may differ.")
    if warning := other_tools(results.tools, tool_versions([pair.target])):
        notify(warning)

    recipe, placer = point.settings.recipe, point.settings.placer
    if seed is None:
        seed = point.median_run.seed if point.median_run else 1
    flow.warm([pair.target], notify=notify)
    out.mkdir(parents=True, exist_ok=True)
    urgency = None
    if (own := point.on_curve) and own.recipe:
        recipe, urgency = own.recipe, own.urgency
    stages.write_replay(circuit, pair.target, recipe, placer, seed, out, urgency=urgency)
    return out


def find_point(results: Results, folder: Path, design: str, target: str | None) -> Point:
    ours = [point for point in results.current if not point.imported]
    names = dict.fromkeys(point.design for point in ours)
    if design not in names:
        with suppress(InputError):
            design = Design.parse(design).name
    points = {point.target.name: point for point in ours if point.design == design}
    if not points:
        raise InputError(f"{folder} has no result for `{design}`{did_you_mean(design, names)}")
    if target is None and len(points) == 1:
        return next(iter(points.values()))
    if target is not None and target not in points:
        with suppress(InputError):
            target = flow.parse_target(target).name
    if target is None or target not in points:
        raise InputError(f"choose one of these for `{design}` with --target: {', '.join(points)}")
    return points[target]


def find_pair(results: Results, point: Point, config: str | None) -> Pair:
    """Results hold no user's RTL or Liberty file; only the config leads to those."""
    if config:
        loaders = [lambda: load_config([config])]
    else:
        loaders = [
            lambda: config_from_data("", {"designs": point.design, "targets": point.target.name}),
            lambda: config_from_data("", results.config),
            lambda: load_config([results.name]),
        ]
    for load in loaders:
        try:
            pairs = load().pairs
        except InputError:
            if config:
                raise
            continue
        for pair in (*pairs, *map(without_wires, pairs)):
            if pair.key == point.key and pair.design.external == point.external:
                return pair
    raise InputError(
        f"name the config that describes {point.design} on {point.target.name} with --config"
    )
