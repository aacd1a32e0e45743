"""One entry of a config's `designs` or `targets`, expanded to what it names."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sha3hw import flow
from sha3hw.design import Design, parameter_names
from sha3hw.errors import ImpossibleDesign, InputError, did_you_mean
from sha3hw.sweep.document import Mistakes, Node


@dataclass(frozen=True)
class Impossible:
    name: str
    why: str


@dataclass(frozen=True)
class Entry:
    """Counted before it is expanded, so that a product past the limit is refused at once."""

    line: int
    count: int
    designs: Iterator[Design | Impossible]


def design_entry(node: Node, base: Path, mistakes: Mistakes) -> Entry | None:
    """`base` is the folder that the entry's file names are relative to."""
    text = _as_text(node)
    if text is not None:
        if _is_stray(text, node, mistakes):
            return None
        return _product(node.line, {"hash": [Node(text, node.line)]}, mistakes)

    keys = mistakes.keys(node)
    if "files" in keys or "top" in keys:
        return _own_core(node, base, mistakes)
    known = {"hash", "preset"}
    if not known.issuperset(keys):  # asking for the parameters imports every hash
        known.update(parameter_names())
    sound = True
    axes = {}
    for key, child in keys.items():
        axes[key] = mistakes.items(child, key)
        if key not in known:
            mistakes.add(child.line, f"unknown key `{key}`{did_you_mean(key, known)}")
            del axes[key]
        elif not all(isinstance(item.value, str) for item in axes[key]):
            mistakes.add(child.line, f"`{key}` takes a value or a list of values")
            sound = False
    if "hash" not in keys:
        mistakes.add(node.line, "this design has no `hash`")
    if not sound or "hash" not in axes or not all(axes.values()):
        return None
    return _product(node.line, axes, mistakes)


def _own_core(node: Node, base: Path, mistakes: Mistakes) -> Entry | None:
    from sha3hw.external import CoreEntry, KeyMistake

    core = mistakes.validate(CoreEntry, node)
    try:
        return Entry(node.line, core.count, core.designs(base)) if core else None
    except KeyMistake as mistake:
        mistakes.add(mistakes.keys(node).get(mistake.key, node).line, str(mistake))
        return None


def target_entry(node: Node, base: Path, mistakes: Mistakes) -> flow.Target | None:
    text = _as_text(node)
    if text is not None and _is_stray(text, node, mistakes):
        return None
    keys = mistakes.keys(node) if text is None else {}
    unknown = [key for key in keys if key not in flow.TARGET_KEYS]
    for key in unknown:
        mistakes.add(keys[key].line, f"unknown key `{key}`{did_you_mean(key, flow.TARGET_KEYS)}")
    if unknown:
        return None
    try:
        return flow.parse_target(Node(keys, node.line).plain() if text is None else text, base)
    except InputError as error:
        mistakes.add(node.line, str(error))
        return None


def _as_text(node: Node) -> str | None:
    """With a space after its colon, `luffa-256: mmh` reaches us as a mapping."""
    if isinstance(node.value, dict) and len(node.value) == 1:
        [(key, child)] = node.value.items()
        if isinstance(child.value, str) and re.search(r"-\d|\d$", key):
            return f"{key}:{child.value}"
    return node.value if isinstance(node.value, str) else None


def _is_stray(text: str, node: Node, mistakes: Mistakes) -> bool:
    stray = bool(re.match(r"[\w -]*=", text))
    if stray:
        mistakes.add(
            node.line,
            f"`{text}` stands alone because YAML splits [...] at each comma; "
            f'quote the whole name: "...,{text}"',
        )
    return stray


def _product(line: int, axes: dict[str, list[Node]], mistakes: Mistakes) -> Entry:
    def expand() -> Iterator[Design | Impossible]:
        misspelt: set[int] = set()
        for nodes in itertools.product(*axes.values()):
            # Looking for a suggestion is too slow to repeat for every combination.
            if misspelt and not misspelt.isdisjoint(map(id, nodes)):
                continue
            text = _spell({key: str(node.value) for key, node in zip(axes, nodes, strict=True)})
            try:
                yield Design.parse(text)
            except ImpossibleDesign as error:
                yield Impossible(text, str(error))
            except InputError as error:
                named = [node for node in nodes if f"`{node.value}`".lower() in str(error).lower()]
                mistakes.add(named[0].line if named else line, str(error))
                misspelt.add(id((named or nodes)[0]))

    return Entry(line, math.prod(map(len, axes.values())), expand())


def _spell(values: dict[str, str]) -> str:
    name = values.pop("hash")
    parts = [values.pop("preset")] if "preset" in values else []
    parts += [f"{key}={value}" for key, value in values.items()]
    return f"{name}{',' if ':' in name else ':'}{','.join(parts)}" if parts else name
