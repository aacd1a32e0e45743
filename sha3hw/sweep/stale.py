"""Which stored results today's cores and flow would no longer give. Synthesises nothing."""

from collections.abc import Iterator
from pathlib import Path

from sha3hw.design import Design
from sha3hw.records import Point, read_results
from sha3hw.sweep.cache import Cache
from sha3hw.sweep.config import Config, Pair
from sha3hw.sweep.engine import Engine
from sha3hw.sweep.folder import other_tools
from sha3hw.sweep.freshness import why_stale
from sha3hw.sweep.jobs import JobOutcome, Plan
from sha3hw.sweep.planner import Planner
from sha3hw.sweep.progress import Progress
from sha3hw.sweep.run import tool_versions
from sha3hw.sweep.runner import LocalRunner
from sha3hw.sweep.unwired import for_this_machine


def find_stale(config: Config, out: Path, progress: Progress, jobs: int | None = None) -> list[str]:
    """A line for each point that is stale, missing or no longer in the config."""
    results = read_results(out)
    config = for_this_machine(config, progress.note, out)
    if warning := other_tools(results.tools, tool_versions(config.targets)):
        progress.note(warning)
    stored = {point.key: point for point in results.current if not point.imported}
    cache = Cache()
    planner = Planner(cache, config.settings.timeout)
    circuits: dict[str, JobOutcome] = {}

    def elaborate(design: Design) -> Plan[None]:
        [circuits[design.name]] = yield [planner.elaborate(design)]

    designs = {pair.design.name: pair.design for pair in config.pairs if pair.key in stored}
    Engine(cache, LocalRunner(jobs, progress.note), Progress()).run(
        map(elaborate, designs.values())
    )

    def reasons(pair: Pair, point: Point) -> Iterator[str]:
        return why_stale(point, pair, circuits[pair.design.name], planner, config.settings)

    lines = []
    for pair in config.pairs:
        point = stored.pop(pair.key, None)
        if why := ", ".join(reasons(pair, point)) if point else "it has no result":
            lines.append(f"{' '.join(pair.key)}: {why}")
    return lines + [f"{' '.join(key)}: it is no longer in the config" for key in stored]
