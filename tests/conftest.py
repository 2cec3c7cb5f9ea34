import gc
import signal
import subprocess
import sys
import tempfile
import uuid

import pytest
from filelock import FileLock
from jupyter_client import KernelManager

from wpbook.sources import ROOT


def pytest_configure(config):
    # A background job inherits an ignored SIGINT, which the tests of interrupts must send.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    # numba and the imports make millions of objects that stay, and need no frequent sweeping.
    gc.set_threshold(100_000)

    # Kernels that nbval and nbclient start side by side can choose the same TCP port, and die.
    sockets, plain = tempfile.TemporaryDirectory(), KernelManager.__init__
    config.add_cleanup(sockets.cleanup)

    def over_a_unix_socket(self, **options):
        plain(self, transport="ipc", ip=f"{sockets.name}/{uuid.uuid4().hex[:8]}", **options)

    KernelManager.__init__ = over_a_unix_socket


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if "html" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def html(tmp_path_factory, testrun_uid):
    """The book in its usual place, where unchanged notebooks need not run again.

    One worker builds it, so that none reads it while another is replacing it.
    """
    built = tmp_path_factory.getbasetemp().parent / f"built-{testrun_uid}"
    with FileLock(f"{built}.lock"):
        if not built.exists():
            subprocess.run([sys.executable, "-m", "wpcore", "build"], cwd=ROOT, check=True)
            built.touch()
    return ROOT / "_build/html"
