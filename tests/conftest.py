import gc
import inspect
import os
import signal
import sys
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from tests.clock import Clock
from tests.loops import Loop

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# Without bytecode, each worker and each process of a test would compile every module again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The threads of numpy's library spin for a while, which other workers would pay for.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# A shell's background job ignores Ctrl-C, and the processes of a test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The garbage collector would spend a tenth of the run on modules and collected tests.
gc.set_threshold(20_000)
if sys.platform == "linux":
    # No test can cut the power, so this process need not wait for the disk. Those that it starts still do.
    os.fsync = os.fdatasync = os.fstat


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """Keep every test, and every process that it starts, on loopback and out of the real data folder."""
    folder = tmp_path / "data"
    monkeypatch.setenv("SPEEDMADE_BIND", "127.0.0.1")
    monkeypatch.setenv("SPEEDMADE_DATA_DIR", str(folder))
    # Tests that run side by side must not take the port that another's paused seat wants back.
    first_port = 28000 + 100 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
    monkeypatch.setenv("SPEEDMADE_PORTS", f"{first_port}-{first_port + 99}")
    monkeypatch.setenv("LANGUAGE", "en")
    # No test asks the desktop to stay awake.
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    return folder


@pytest.fixture
def clock(monkeypatch):
    return Clock().install(monkeypatch)


@pytest.fixture
def loop(clock):
    with Loop() as loop:
        yield loop


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test that is a coroutine runs on the `loop` fixture."""
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        pyfuncitem.obj = partial(pyfuncitem.funcargs["loop"].call, pyfuncitem.obj)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """With SPEEDMADE_REQUIRE_ALL=1, a test that lacks a tool fails instead of being skipped."""
    report = yield
    if report.skipped and os.environ.get("SPEEDMADE_REQUIRE_ALL") == "1":
        report.outcome, report.longrepr = (
            "failed",
            f"Skipped, but all tests are required: {call.excinfo.value}",
        )
    return report
