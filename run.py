"""Run sha3hw from a checkout with nothing but Python: the first call makes `.venv` and fills it.

python3 run.py sweep configs/mmh.yaml    any sha3hw command
python3 run.py test                      the tests; further arguments go to pytest
python3 run.py quick                     the tests that are not marked slow
python3 run.py lint                      ruff on all code; mypy and import-linter on the package
python3 run.py results                   measure what is stale in results/, and rebuild the docs
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(extras: str) -> None:
    """Does nothing if the same requirements are installed already."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    stamp = VENV / f"installed-{hashlib.sha256(requirements + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing sha3hw{extras} into {VENV}, once.", file=sys.stderr, flush=True)
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call(
        [*pip, "--constraint", "constraints.txt", "--editable", f".{extras}"], cwd=ROOT
    ):
        sys.exit("pip could not install the requirements; its message is above.")
    stamp.touch()


def run(*arguments: str) -> int:
    """Become the command, so that signals and the exit status are its own."""
    command = [PYTHON, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(command: str = "--help", *arguments: str) -> int:
    if command == "results":
        install("[all]")
        os.chdir(ROOT)
        return run("-m", "scripts.results", *arguments)
    if command not in ("test", "quick", "lint"):
        install("")
        return run("-m", "sha3hw", command, *arguments)
    install("[dev]")
    os.chdir(ROOT)
    if command != "lint":
        arguments = ("-m", "not slow", *arguments) if command == "quick" else arguments
        return run("-m", "pytest", "--numprocesses=auto", "--dist=worksteal", *arguments)
    checks = (
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
    )
    return max(subprocess.call([Path(PYTHON).with_name(name), *rest]) for name, *rest in checks)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sha3hw needs Python 3.11 or later.")
    sys.exit(main(*sys.argv[1:]))
