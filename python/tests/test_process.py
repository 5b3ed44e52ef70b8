import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

import sdc
from sdc import _process

ENDLESS = "var n = 0  for t in 1..1e12 { set n = n + 1 }"


def wait_until_gone(process):
    deadline = time.monotonic() + 30
    while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_ctrl_c_stops_a_call_and_keeps_the_session(session):
    for _ in range(2):
        threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            session.run(ENDLESS)
        assert session.eval("prior")["rain"] == 0.3


class Interrupting:
    """A pipe that is interrupted once some bytes have gone through it."""

    def __init__(self, pipe, after):
        self.pipe, self.left = pipe, after

    def count(self, through):
        self.left -= through
        if self.left <= 0:
            self.left = 2**60
            raise KeyboardInterrupt
        return through

    def write(self, data):
        return self.count(self.pipe.write(data[: self.left]))

    def readinto(self, room):
        return self.count(self.pipe.readinto(room[: self.left]))

    def read(self, most):
        data = self.pipe.read(min(most, self.left))
        self.count(len(data))
        return data


@pytest.mark.parametrize("pipe", ["_to", "_from"])
@pytest.mark.parametrize("after", [1, 3, 10, 20, 33, 50, 1000, 3_000_000])
def test_ctrl_c_in_the_middle_of_a_frame(monkeypatch, pipe, after):
    same = sdc.compile("wire X = 500000  def same(x : 1 -> X) = x").run().function("same")
    process, entries = _process.current(), np.arange(500_000.0)
    monkeypatch.setattr(process, pipe, Interrupting(getattr(process, pipe), after))
    with pytest.raises(KeyboardInterrupt):
        same(entries)
    assert np.array_equal(same(entries + 1), entries + 1)


def test_a_dead_process_is_a_clear_error(weather, session):
    prior = session.eval("prior")
    threading.Timer(0.2, _process.current().child.kill).start()
    for _ in range(2):
        with pytest.raises(sdc.ProcessError, match="killed by signal 9"):
            session.run(ENDLESS)
    assert weather.run(prior=prior).function("update")(prior, "wet")["rain"] == pytest.approx(0.75)


def test_a_missing_command_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setenv("SDC_BINARY", str(tmp_path / "absent"))
    with pytest.raises(sdc.ProcessError, match="cannot start sdc"):
        _process.Process()


@pytest.mark.parametrize("ending", ["pass", "import os; os._exit(0)", f"session.run({ENDLESS!r})"])
def test_the_process_does_not_outlive_python(ending):
    code = f"import sdc; session = sdc.Session(); print(flush=True); input(); print(flush=True); {ending}"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        python.stdout.readline()
        (child,) = psutil.Process(python.pid).children()
        os.write(python.stdin.fileno(), b"\n")
        python.stdout.readline()
        if "run" in ending:
            time.sleep(0.3)
            python.kill()
    wait_until_gone(child)


def rain(script, p):
    return script.run(prior=[p, 1 - p]).eval("prior")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_have_processes_of_their_own(weather, session):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        tables = pool.starmap(rain, [(weather, p) for p in (0.25, 0.5, 1)])
    assert [table["rain"] for table in tables] == [0.25, 0.5, 1]
    assert session.eval("prior")["rain"] == 0.3


def test_results_that_python_drops_are_released():
    twice = sdc.compile("wire X = 500000  def twice(x : 1 -> X) = 2 * x").run().function("twice")
    table, child = twice(np.ones(500_000)), psutil.Process(_process.current().child.pid)
    before = child.memory_info().rss
    for _ in range(250):  # 1 GB in all
        table = twice(table)
    assert table[0] == 2.0**251
    assert child.memory_info().rss - before < 600e6
