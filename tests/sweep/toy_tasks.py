"""Tasks for the engine's tests. Workers import them by name."""

import os
import signal
import subprocess
import sys
import time

from sha3hw.errors import StageFailure


def make(bench, text):
    return text, [text.encode() * 1000]


def measure(bench):
    return len(bench.input), []


def fail(bench, status):
    raise StageFailure(status, f"could not read\n{bench.work / 'core.il'}", "the log")


def hang(bench):
    (bench.work / "tool.log").write_text("last words")
    time.sleep(600)


def divide_by_zero(bench):
    return 1 / 0


def exhaust_memory(bench):
    return bytes(2**60)


def abandon_a_tool(bench, pid_file):
    tool = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    pid_file.write_text(str(tool.pid))
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk(bench):
    with open("/dev/full", "wb", buffering=0) as file:
        file.write(b"netlist")
