"""Runs an attempt to pass a limit in a process whose memory is capped. It needs Linux."""

import multiprocessing
import re
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from jeolai_core import JeolError

HEADROOM_MB = 512


@dataclass(frozen=True)
class Case:
    says: str
    """What the refusal must hold."""
    attempt: Callable
    slow: bool = False
    """Only the benchmark runs it."""


@dataclass
class Refusal:
    message: str = ""
    cpu_s: float = 0
    peak_mb: float = 0
    """Above what the process held before."""


def cap(process):
    """Leave the process little more than it has, so that a missing limit is a MemoryError."""
    most = process.memory_info().data + HEADROOM_MB * 2**20
    process.rlimit(resource.RLIMIT_DATA, (most, most))


@contextmanager
def measured(process):
    proc, refusal = Path(f"/proc/{process.pid}"), Refusal()
    (proc / "clear_refs").write_text("5")  # forget the peak so far
    held, spent = process.memory_info().rss, sum(process.cpu_times()[:2])
    yield refusal
    refusal.cpu_s = sum(process.cpu_times()[:2]) - spent
    peak = int(re.search(r"VmHWM:\s*(\d+)", (proc / "status").read_text())[1]) * 1024
    refusal.peak_mb = max(0, peak - held) / 2**20


def in_child(name):
    """One of the cases of `tests.faults.limits.inputs`."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.faults.limits.inputs", "tests.faults.limits.traffic"])
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_attempt, name, Path(folder)).result()


def _attempt(name, folder):
    case, process = import_module("tests.faults.limits.inputs").CASES[name], psutil.Process()
    with case.attempt(folder) as act:
        cap(process)
        # Not a measure of speed: it ends a child that would otherwise spin for good.
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 60,) * 2)
        with measured(process) as refusal:
            try:
                refusal.message = str(act())[:2000]
            except JeolError as error:
                refusal.message = error.message
    return refusal
