"""Digests of Python source that ignore comments, docstrings and layout."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from sha3hw.hashes import BUILT_IN, find_hash, known_answers
from sha3hw.sweep.cache import Cache, make_key

PACKAGE = Path(__file__).resolve().parents[1]
_BUILD_NO_CORE = {"cli", "configs", "export", "flow", "records", "report", "sweep"}
_TEST_BENCH = [f"{part}/**/*.py" for part in ("describe", "external", "interfaces", "sim")]
_TEST_BENCH += ["flow/gatesim/**/*.py", "flow/simulation.py"]


def core_source_digest(cache: Cache) -> str:
    """Changes with any code that could change a core or the way it is checked."""
    files = [
        file
        for file in PACKAGE.rglob("*.py")
        if file.relative_to(PACKAGE).parts[0] not in _BUILD_NO_CORE
    ]
    return source_digest(files, cache)


def checker_digest(hash_name: str, cache: Cache) -> str:
    """Changes with the test bench, and with this hash's model and known answers but no other's."""
    function = find_hash(hash_name)
    shared = [file for pattern in _TEST_BENCH for file in PACKAGE.glob(pattern)]
    own = _files_of_hash(hash_name)
    return make_key(
        source_digest(shared, cache), source_digest(own, cache), repr(known_answers(function))
    )


def plug_in_digest(hash_name: str, cache: Cache) -> str:
    """Empty for a hash that is built in."""
    if find_hash(hash_name).family in BUILT_IN:
        return ""
    return source_digest(_files_of_hash(hash_name), cache)


def _files_of_hash(hash_name: str) -> list[Path]:
    """A built-in hash's module or folder; a plug-in's whole package."""
    function = find_hash(hash_name)
    depth = 3 if function.family in BUILT_IN else 1
    module = import_module(".".join(type(function).__module__.split(".")[:depth]))
    if hasattr(module, "__path__"):
        return [file for folder in module.__path__ for file in Path(folder).rglob("*.py")]
    return [Path(str(module.__file__))]


def source_digest(files: Iterable[Path], cache: Cache) -> str:
    """Files that are not Python count byte for byte. Where the files lie does not count."""
    contents = [(file.name, file.read_bytes()) for file in sorted(files)]
    # Parsing the whole package takes a good part of the time that a cached sweep may take.
    key = make_key("source", [(name, hashlib.sha256(data).hexdigest()) for name, data in contents])
    digest = cache.result(key)
    if digest is None:
        digest = make_key([(name, _meaning(name, data)) for name, data in contents])
        cache.try_store_result(key, digest)
    return digest


def _meaning(name: str, data: bytes) -> str:
    if name.endswith(".py"):
        with suppress(SyntaxError, ValueError):
            data = "\0".join(_words(ast.parse(data))).encode()
    return hashlib.sha256(data).hexdigest()


def _words(node: object) -> Iterator[str]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.AST):
        yield type(node).__name__
        for _, child in ast.iter_fields(node):
            yield from _words(child)
    elif isinstance(node, list):
        for child in node:
            yield from _words(child)
        yield "end"
    else:
        yield hex(node) if type(node) is int else repr(node)
