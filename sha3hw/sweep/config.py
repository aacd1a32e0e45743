"""A config, or a few design names, checked and multiplied out to the points of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from sha3hw import flow
from sha3hw.design import Design
from sha3hw.errors import InputError, did_you_mean
from sha3hw.sweep.document import MAX_BYTES, Mistakes, Node, parse
from sha3hw.sweep.entries import Entry, Impossible, design_entry, target_entry
from sha3hw.sweep.settings import Search, Settings, Timeouts
from sha3hw.sweep.source import PACKAGE
from sha3hw.text import read_text

MAX_POINTS = 100_000
DEFAULT_TARGET = "ecp5-85k"
UNNAMED = "quick"

_GROUP_KEYS = ("designs", "targets")
_KEYS = (*_GROUP_KEYS, "groups", *Settings.model_fields)
_SECTIONS = {"timeout": Timeouts.model_fields, "search": Search.model_fields}
_SUFFIXES = (".yaml", ".yml")


class Pair(NamedTuple):
    design: Design
    target: flow.Target

    @property
    def key(self) -> tuple[str, str]:
        return self.design.name, self.target.name


@dataclass(frozen=True)
class Config:
    name: str
    pairs: list[Pair]
    skipped: list[Impossible]
    settings: Settings
    document: dict[str, Any]
    """The designs and targets as they were written, for the record."""

    @property
    def targets(self) -> list[flow.Target]:
        return list({pair.target.name: pair.target for pair in self.pairs}.values())


def load_config(sources: Sequence[str], overrides: Mapping[str, Any] | None = None) -> Config:
    """`sources` is a config's path or bundled name, or design names.

    `overrides` replace keys of the config; those that are None are left out.
    """
    given = {key: value for key, value in (overrides or {}).items() if value is not None}
    path = find_config(sources[0]) if len(sources) == 1 else None
    if path is not None:
        mistakes = Mistakes(str(path))
        root = parse(read_text(path, MAX_BYTES), mistakes)
        return _expand(path.stem, root, given, path.parent, mistakes)
    for source in sources:
        if source.lower().endswith(_SUFFIXES):
            raise InputError(f"{source}: give one config, or design names, but not several or both")
    try:
        return config_from_data(UNNAMED, {"designs": list(sources), **given})
    except InputError as error:
        hint = did_you_mean(sources[0], bundled_configs()) if len(sources) == 1 else ""
        if hint and "unknown hash" in str(error):
            raise InputError(f"`{sources[0]}` is neither a config nor a design{hint}") from None
        raise


def config_from_data(name: str, data: Mapping[str, Any]) -> Config:
    return _expand(name, _node(data), {}, Path(), Mistakes(name))


def bundled_configs() -> dict[str, Path]:
    folder = PACKAGE / "configs" if (PACKAGE / "configs").is_dir() else PACKAGE.parent / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_config(source: str) -> Path | None:
    """None if the text looks like no file's name, and so may be a design's."""
    try:
        for path in (Path(source), Path(f"{source}.yaml"), Path("configs", f"{source}.yaml")):
            if path.exists() and not path.is_dir():
                return path
    except OSError:
        return None
    bundled = bundled_configs()
    if source.lower() in bundled:
        return bundled[source.lower()]
    if source.lower().endswith(_SUFFIXES) or "/" in source or "\\" in source:
        path = Path(source)
        near = [found.name for found in path.parent.glob("*.y*ml")]
        hint = did_you_mean(path.name, near) or did_you_mean(path.stem, bundled)
        what = "is a folder, not a config" if path.is_dir() else "does not exist"
        raise InputError(f"{source} {what}{hint}")
    return None


def _node(value: Any) -> Node:
    """Data that came from no file, and so has no line."""
    if isinstance(value, Mapping):
        return Node({str(key): _node(item) for key, item in value.items()}, 0)
    if isinstance(value, list | tuple | range):
        return Node([_node(item) for item in value], 0)
    return Node(None if value is None else str(value).strip(), 0)


def _expand(
    name: str, root: Node, overrides: dict[str, Any], base: Path, mistakes: Mistakes
) -> Config:
    if not isinstance(root.value, dict):
        raise mistakes.fatal(
            root.line, "a config has the keys `designs` and `targets`; `sha3hw init` writes one"
        )
    keys = _known_keys(root, _KEYS, mistakes)
    for key, node in _known_keys(_node(overrides), _KEYS, mistakes).items():
        keys[key] = _override(keys.get(key), node, key, mistakes)
    base_of_targets = Path() if "targets" in overrides else base
    settings = _settings(keys, mistakes)

    groups = [keys] if "designs" in keys else []
    for node in mistakes.items(keys["groups"], "groups") if "groups" in keys else []:
        group = _known_keys(node, _GROUP_KEYS, mistakes) if isinstance(node.value, dict) else {}
        if "designs" not in group:
            mistakes.add(node.line, "a group has `designs`, and may have `targets`")
            continue
        if "targets" in keys and ("targets" in overrides or "targets" not in group):
            group["targets"] = keys["targets"]
        groups.append(group)
    if "designs" not in keys and "groups" not in keys:
        mistakes.add(root.line, "`designs` is missing")

    points = _Points(mistakes)
    if "targets" in keys:
        points.targets(keys["targets"], base_of_targets)
    products = []
    for group in groups:
        targets = points.targets(group.get("targets", Node(DEFAULT_TARGET, 0)), base_of_targets)
        for node in mistakes.items(group["designs"], "designs"):
            if entry := design_entry(node, base, mistakes):
                points.count(entry, targets)
                products.append((entry, targets))
    for entry, targets in products:
        points.add(entry, targets)
    if settings and points.by_name:
        _check_choices(settings, list(points.by_name.values()), keys, mistakes)
    mistakes.check()
    assert settings is not None

    document = {key: _without_paths(keys[key].plain()) for key in _KEYS[:3] if key in keys}
    return Config(name, list(points.pairs.values()), points.skipped, settings, document)


def _known_keys(node: Node, known: Sequence[str], mistakes: Mistakes) -> dict[str, Node]:
    keys = mistakes.keys(node)
    for key, child in keys.items():
        if key not in known and not key.startswith("x-"):
            hint = did_you_mean(key, known) or f"; the keys here are {', '.join(known)}"
            mistakes.add(child.line, f"unknown key `{key}`{hint}")
    return {key: child for key, child in keys.items() if key in known}


def _override(old: Node | None, new: Node, key: str, mistakes: Mistakes) -> Node:
    """A budget on the command line keeps the config's goal, and the other way round."""
    if key != "search" or old is None or not isinstance(new.value, dict):
        return new
    kept = mistakes.keys(old) if isinstance(old.value, dict) else {"goal": old}
    return Node(kept | new.value, 0)


def _settings(keys: dict[str, Node], mistakes: Mistakes) -> Settings | None:
    values = {key: node for key, node in keys.items() if key in Settings.model_fields}
    for key, node in values.items():
        if key in _SECTIONS and isinstance(node.value, dict):
            values[key] = Node(_known_keys(node, list(_SECTIONS[key]), mistakes), node.line)
    return mistakes.validate(Settings, Node(values, keys["search"].line if "search" in keys else 0))


def _check_choices(
    settings: Settings, targets: list[flow.Target], keys: dict[str, Node], mistakes: Mistakes
) -> None:
    for key, choices_of in (("recipe", flow.recipes), ("placer", flow.placements)):
        choices = dict.fromkeys(choice for target in targets for choice in choices_of(target))
        value = getattr(settings, key)
        if value != "default" and value not in choices:
            mistakes.add(
                keys[key].line,
                f"`{key}`: these targets take {', '.join(choices)}, "
                f"not `{value}`{did_you_mean(value, choices)}",
            )


def _without_paths(value: Any) -> Any:
    """Results are shared, so of an absolute path they keep only the file's name."""
    if isinstance(value, dict):
        return {key: _without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item) for item in value]
    if value and (PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute()):
        return PureWindowsPath(value).name
    return value


class _Points:
    def __init__(self, mistakes: Mistakes) -> None:
        self.mistakes = mistakes
        self.pairs: dict[tuple[str, str], Pair] = {}
        self.skipped: list[Impossible] = []
        self.by_name: dict[str, flow.Target] = {}
        self._designs: dict[str, Design] = {}
        self._parsed: dict[str, flow.Target | None] = {}
        self._count = 0

    def targets(self, node: Node, base: Path) -> list[flow.Target]:
        found = {}
        for item in self.mistakes.items(node, "targets"):
            written = repr(item.plain())
            if written not in self._parsed:
                self._parsed[written] = target_entry(item, base, self.mistakes)
            if target := self._parsed[written]:
                if self.by_name.setdefault(target.name, target) != target:
                    self.mistakes.add(item.line, f"two different targets are named `{target.name}`")
                found[target.name] = target
        return list(found.values())

    def count(self, entry: Entry, targets: list[flow.Target]) -> None:
        self._count += entry.count * max(len(targets), 1)
        if self._count > MAX_POINTS:
            raise self.mistakes.fatal(
                entry.line,
                f"this makes {self._count:,} points, and the limit is {MAX_POINTS:,}",
            )

    def add(self, entry: Entry, targets: list[flow.Target]) -> None:
        """Impossible combinations are skipped, unless the entry has no other."""
        skipped, possible = [], False
        for design in entry.designs:
            if isinstance(design, Impossible):
                skipped.append(design)
                continue
            if self._designs.setdefault(design.name, design) != design:
                self.mistakes.add(entry.line, f"two different designs are named `{design.name}`")
            possible = possible or not targets
            for target in targets:
                if why := design.refuses(target.name):
                    skipped.append(Impossible(f"{design.name} on {target.name}", why))
                else:
                    possible = True
                    self.pairs.setdefault((design.name, target.name), Pair(design, target))
        if skipped and not possible:
            self.mistakes.add(entry.line, f"`{skipped[0].name}` is impossible: {skipped[0].why}")
        self.skipped += skipped
