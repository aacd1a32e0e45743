"""A dry run: what the cache already answers, and how long the rest should take."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sha3hw import flow
from sha3hw.sweep.cache import Cache, make_key
from sha3hw.sweep.config import Config, Pair
from sha3hw.sweep.engine import cached_outcome
from sha3hw.sweep.jobs import Job, JobOutcome
from sha3hw.sweep.measure import Measurement
from sha3hw.sweep.planner import Planner

_HISTORY = make_key("seconds by stage, hash and family")
_GUESSED_SECONDS = {
    "elaborate": 3.0,
    "check": 10.0,
    "synth": 20.0,
    "netlist check": 10.0,
    "proof": 10.0,
    "route": 90.0,
    "curve": 30.0,
    "energy": 10.0,
}


@dataclass(frozen=True)
class Forecast:
    pair: Pair
    next_stage: str | None
    """None if the cache holds the point's answer."""
    seconds: float


def forecast(config: Config, retry_failed: bool = False) -> Iterator[Forecast]:
    store = Cache()
    planner = Planner(store, config.settings.timeout)
    history = store.result(_HISTORY) or {}
    synthesis = cache(lambda target: (target.family, target.timing == "cells" and target.name))
    counted: set[tuple[object, ...]] = set()
    for pair in config.pairs:
        needed = _first_uncached(Measurement(pair, config.settings, planner), store, retry_failed)
        name, seconds = pair.design.name, 0.0
        for stage, times in _stages_from(needed, config, pair).items():
            shared = stage in ("elaborate", "check")
            scope: object = None if shared else pair.target.name
            if stage in ("synth", "netlist check", "proof"):
                scope = synthesis(pair.target)
            if (stage, name, scope) not in counted:
                counted.add((stage, name, scope))
                kind = _kind(stage, name, None if shared else pair.target)
                seconds += times * history.get(kind, _GUESSED_SECONDS[stage])
        yield Forecast(pair, needed[0].stage if needed else None, seconds)


def remember_times(store: Cache, finished: list[tuple[Job, JobOutcome]]) -> None:
    if finished:
        history = store.result(_HISTORY) or {}
        for job, outcome in finished:
            if outcome.ok:
                kind = _kind(job.stage, job.label, job.target)
                history[kind] = (history.get(kind, outcome.seconds) + outcome.seconds) / 2
        store.try_store_result(_HISTORY, history)


def format_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def _kind(stage: str, name: str, target: flow.Target | None) -> str:
    return f"{stage} {name.partition(':')[0].partition(' ')[0]} {target.family if target else ''}"


def _first_uncached(measurement: Measurement, store: Cache, retry_failed: bool) -> list[Job]:
    plan = measurement.plan(lambda point: None)
    try:
        jobs = next(plan)
        while True:
            outcomes = [cached_outcome(store, job, retry_failed) for job in jobs]
            if None in outcomes:
                return [job for job, found in zip(jobs, outcomes, strict=True) if found is None]
            jobs = plan.send([outcome for outcome in outcomes if outcome])
    except StopIteration:
        return []


def _stages_from(needed: list[Job], config: Config, pair: Pair) -> dict[str, int]:
    """How often each stage is still to run."""
    if not needed:
        return {}
    settings, target = config.settings, pair.target
    stages = {"elaborate": 1, "check": 1, "synth": 1, "netlist check": 1, "proof": 1}
    if pair.is_routed(settings) and target.timing == "routed":
        stages["route"] = settings.search.budget if settings.search else pair.placements(settings)
        if needed[0].stage == "route" and not settings.search:
            stages["route"] = len(needed)
    elif pair.is_routed(settings) and target.timing == "cells":
        mappings = len(flow.goals(target, settings.recipe, 0))
        stages = {"elaborate": 1, "check": 1, "synth": mappings, "curve": mappings}
        stages |= {"netlist check": 1, "proof": 1, "energy": 1}
    names = list(stages)
    return {name: stages[name] for name in names[names.index(needed[0].stage) :]}
