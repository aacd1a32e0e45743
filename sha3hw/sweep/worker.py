"""Each stage runs in a process of its own, which can hang, crash or run out of memory alone.

The process leads its own group and watches a pipe from its parent. Whichever of the two dies, the
other ends the tools.
"""

import errno
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from sha3hw.errors import InputError, StageFailure
from sha3hw.sweep.cache import Blob, Cache
from sha3hw.sweep.jobs import Bench, Delivery, Order, Outcome

_GRACE = 5
"""Seconds past the limit in which a stage may end its tool itself, and say which one it was."""
_LOG_TAIL = 100_000
_REPEATABLE = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def run_isolated(order: Order, stopped: Callable[[], bool]) -> Delivery:
    """Run one order in a child process, until it ends, its time is up, or `stopped()` is true."""
    work = Cache().work
    work.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="stage-", dir=work))
    started = time.monotonic()
    try:
        (folder / "order").write_bytes(pickle.dumps(order))
        outcome, blobs = _supervise(folder, order, stopped)
        if not outcome.ok:
            log = f"{outcome.log or _tool_logs(folder)}\n{_tail(folder / 'output')}".strip()
            _raise_if_disk_full(f"{outcome.reason} {log}", work)
            outcome = replace(outcome, reason=one_line(outcome.reason, folder), log=log)
        seconds = time.monotonic() - started
        return Delivery(replace(outcome, seconds=seconds, timeout=order.timeout), blobs)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _raise_if_disk_full(complaint: str, work: Path) -> None:
    """A full disk stops the sweep. It is not the point's fault, and must not replace its row."""
    message = os.strerror(errno.ENOSPC)
    if message in complaint or shutil.disk_usage(work).free < 2**20:
        raise OSError(errno.ENOSPC, message, str(work))


def one_line(reason: str, folder: Path) -> str:
    """A reason fit for results that are shared: one line, with no path of this machine."""
    for root in (folder / "files", folder, Cache().root, Path(sys.prefix), Path.cwd()):
        if root != root.parent:
            reason = re.sub(rf"{re.escape(str(root))}(?![\w.-])", "/root", reason)
    reason = re.sub(r"""(?<![\w.:/\\)\]])(?:[A-Za-z]:\\|/)(?:[^\s/\\'"`]+[/\\])+""", "", reason)
    return " ".join(reason.split())[:400]


def _supervise(folder: Path, order: Order, stopped: Callable[[], bool]) -> Delivery:
    search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
    deadline = time.monotonic() + order.timeout + _GRACE
    with (folder / "output").open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(folder)],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env={**os.environ, **_REPEATABLE, "PYTHONPATH": search_path},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    with process:
        try:
            while process.poll() is None:
                if stopped():
                    return Delivery(Outcome("error", "interrupted"))
                if time.monotonic() > deadline:
                    return Delivery(Outcome("timeout", f"no result within {order.timeout:g} s"))
                time.sleep(0.03)
        finally:
            if process.returncode is None:
                _kill_descendants(process.pid)
                process.kill()
            _kill_group(process.pid)
    if process.returncode == 0 and (folder / "delivery").is_file():
        return pickle.loads((folder / "delivery").read_bytes())
    if process.returncode == -9:
        return Delivery(Outcome("error", "its process was killed, probably for want of memory"))
    last_words = _tail(folder / "output").strip().rpartition("\n")[2]
    reason = f"its process crashed with status {process.returncode}"
    return Delivery(Outcome("error", f"{reason}: {last_words}" if last_words else reason))


def _kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LOG_TAIL))
        return file.read().decode(errors="replace")
    return ""


def _tool_logs(folder: Path) -> str:
    return "\n".join(f"--- {log.name}\n{_tail(log)}" for log in sorted(folder.rglob("*.log")))


def _die_with_parent(lifeline: int, folder: Path) -> None:
    os.read(lifeline, 1)
    _kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    _kill_group(os.getpid())
    os._exit(1)


def _perform(folder: Path) -> Delivery:
    try:
        order: Order = pickle.loads((folder / "order").read_bytes())
        (folder / "files").mkdir()
        bench = Bench(order.input.unpack() if order.input else b"", folder / "files", order.timeout)
        value, made = order.task(bench, *order.arguments)
        blobs = tuple(map(Blob.pack, made))
        return Delivery(Outcome(value=value, digests=tuple(blob.digest for blob in blobs)), blobs)
    except StageFailure as failure:
        return Delivery(Outcome(failure.status, failure.reason, failure.log[-_LOG_TAIL:]))
    except InputError as error:
        return Delivery(Outcome("error", str(error), str(error)))
    except MemoryError:
        return Delivery(Outcome("error", "ran out of memory", traceback.format_exc()))
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        return Delivery(Outcome("error", reason, traceback.format_exc()))


def _main(folder: Path) -> None:
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_die_with_parent, args=(lifeline, folder), daemon=True).start()
    (folder / "delivery").write_bytes(pickle.dumps(_perform(folder)))
    # Tearing down a large design takes seconds, and nothing is left to do.
    os._exit(0)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
