"""Runs one tool, and ends it as soon as the process that asked for it is gone.

    python -P launcher.py PARENT_PID wheel PACKAGE.FUNCTION ARGUMENT...
    python -P launcher.py PARENT_PID native PROGRAM ARGUMENT...

A parent that is killed outright cannot tidy up, so the watching is done from this side.
"""

import contextlib
import importlib
import os
import signal
import subprocess
import sys
import threading
import time

import psutil


def kill_descendants(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.Error):
        for child in process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()


def _watch(parent_id: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    kill_descendants(psutil.Process())
    os._exit(1)


def main(parent_id: str, kind: str, program: str, *arguments: str) -> int:
    # Ctrl-C is the parent's to handle: it must not look like the tool's own failure.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_watch, args=(int(parent_id),), daemon=True).start()
    if kind == "wheel":
        package, function = program.rsplit(".", 1)
        return getattr(importlib.import_module(package), function)(list(arguments))
    status = subprocess.call([program, *arguments])
    return 128 - status if status < 0 else status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
