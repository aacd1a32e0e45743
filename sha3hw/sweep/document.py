"""YAML read into nodes that remember their lines, within limits that no file can get round."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from sha3hw.errors import InputError, did_you_mean

MAX_BYTES = 2**20
MAX_DEPTH = 20
MAX_VALUES = 1_000_000
MAX_MISTAKES = 50

Model = TypeVar("Model", bound=BaseModel)

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(slots=True)
class Node:
    """Scalars stay text, so that YAML's guesses (`no`, `010`, `1:30`) never change a value."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    size: int = 1
    """How many values this holds once aliases are expanded."""
    depth: int = 0

    def plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value

    def find(self, path: tuple[int | str, ...]) -> "Node":
        """The deepest node that exists along this path."""
        node = self
        for step in path:
            if isinstance(node.value, dict) and isinstance(step, str) and step in node.value:
                node = node.value[step]
            elif isinstance(node.value, list) and isinstance(step, int):
                node = node.value[step] if step < len(node.value) else node
        return node


@dataclass
class Mistakes:
    """Collects what is wrong with one file, to report it all at once."""

    file: str
    found: dict[tuple[int, str], None] = field(default_factory=dict)

    def add(self, line: int, message: str) -> None:
        self.found[line, message if len(message) < 600 else f"{message[:600]}..."] = None
        if len(self.found) > MAX_MISTAKES:
            raise self.error("There may be more.")

    def fatal(self, line: int, message: str) -> InputError:
        """A mistake after which reading cannot go on."""
        self.found[line, message] = None
        return self.error()

    def error(self, *ending: str) -> InputError:
        lines = [
            f"{self.file}:{line}: {message}" if line else message
            for line, message in sorted(self.found, key=lambda mistake: mistake[0])
        ]
        if len(lines) > 1:
            lines.insert(0, f"{len(lines)} mistakes")
        return InputError("\n  ".join([*lines, *ending]))

    def check(self) -> None:
        if self.found:
            raise self.error()

    def items(self, node: Node, what: str) -> list[Node]:
        """The entries of a list. A lone value is a list of one, and nested lists are flattened."""
        if node.value is None or node.value == []:
            self.add(node.line, f"`{what}` is empty")
            return []
        if isinstance(node.value, list):
            return [item for child in node.value for item in self.items(child, what)]
        return [node]

    def keys(self, node: Node) -> dict[str, Node]:
        """A mapping's entries by their keys in lower case."""
        assert isinstance(node.value, dict)
        folded: dict[str, Node] = {}
        for key, child in node.value.items():
            if key.lower() in folded:
                self.add(child.line, f"`{key.lower()}` is given twice")
            folded[key.lower()] = child
        return folded

    def validate(self, model: type[Model], node: Node) -> Model | None:
        """A mapping as a pydantic model, or None, with each of its errors noted at its line."""
        node = Node(self.keys(node), node.line)
        try:
            return model.model_validate(node.plain())
        except ValidationError as invalid:
            for error in invalid.errors():
                place = ".".join(step for step in error["loc"] if isinstance(step, str))
                if error["type"] == "extra_forbidden":
                    message = f"unknown key `{place}`{did_you_mean(place, model.model_fields)}"
                elif error["type"] == "missing":
                    message = f"`{place}` is missing"
                else:
                    why = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
                    message = f"`{place}`: {why}" if place else why
                self.add(node.find(error["loc"]).line, message)
            return None


def parse(text: str, mistakes: Mistakes) -> Node:
    # Text pasted from a web page has no-break spaces, and may still be in its code fence.
    text = text.replace("\u00a0", " ").replace("\ufeff", "").replace("\u200b", "")
    text = re.sub(r"(?m)^(?:[ \t]+|```\w*)$", "", text)
    try:
        events = (event for event in yaml.parse(text, Loader=_LOADER))
        builder = _Builder(events, mistakes)
        documents = [
            builder.node(next(events), 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        message = f"not valid YAML: {error.problem}"
        if error.context and error.context_mark and error.context_mark.line + 1 != line:
            message += f" ({error.context} from line {error.context_mark.line + 1})"
        if re.match(r" *\t", [*text.split("\n"), ""][line - 1]):
            message += "; indent with spaces, not tabs"
        raise mistakes.fatal(line, message) from None
    except yaml.YAMLError:
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", text)
        line = text.count("\n", 0, control.start() if control else 0) + 1
        raise mistakes.fatal(line, "not a text file: it holds control characters") from None
    documents = [document for document in documents if document.value is not None]
    if len(documents) > 1:
        raise mistakes.fatal(documents[1].line, "a second YAML document; a config holds only one")
    return documents[0] if documents else Node(None, 1)


class _Builder:
    def __init__(self, events: Iterator[Any], mistakes: Mistakes) -> None:
        self.events = events
        self.mistakes = mistakes
        self.anchors: dict[str, Node] = {}

    def node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        too_deep = f"nested more than {MAX_DEPTH} deep, the limit"
        if depth > MAX_DEPTH:
            raise self.mistakes.fatal(line, too_deep)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.mistakes.fatal(line, f"`*{event.anchor}` names no finished anchor above")
            return self.anchors[str(event.anchor)]
        if isinstance(event, yaml.ScalarEvent):
            null = not event.style and event.value.lower() in ("", "~", "null")
            node = Node(None if null else event.value.strip(), line)
        else:
            children = []
            while not isinstance(child := next(self.events), yaml.CollectionEndEvent):
                children.append(self.node(child, depth + 1))
            node = Node(children, line, 1 + sum(child.size for child in children))
            node.depth = 1 + max((child.depth for child in children), default=0)
            if node.depth > MAX_DEPTH:
                raise self.mistakes.fatal(line, too_deep)
            if node.size > MAX_VALUES:
                raise self.mistakes.fatal(
                    line, f"aliases expand to more than {MAX_VALUES:,} values, the limit"
                )
            if isinstance(event, yaml.MappingStartEvent):
                node.value = self.mapping(children)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def mapping(self, children: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, child in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                self.mistakes.add(key.line, "a key must be a word")
            elif key.value == "<<":
                for source in self.mistakes.items(child, "<<"):
                    if isinstance(source.value, dict):
                        merged = source.value | merged
                    else:
                        self.mistakes.add(key.line, "`<<` merges only mappings")
            elif key.value in own:
                first = own[key.value].line
                self.mistakes.add(key.line, f"`{key.value}` is given twice, first on line {first}")
            else:
                # A mistake in a value as a whole is looked for at its key.
                own[key.value] = Node(child.value, key.line, child.size, child.depth)
        return merged | own
