"""Run notebooks through papermill, in kernels of this interpreter."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path
from typing import Any

import joblib
import nbformat
import papermill
from jupyter_client import AsyncKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.session import Session
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from wpcore.companion.parameters import Parameters
from wpcore.companion.sources import NOTEBOOKS, Failure

MAX_KERNELS = 4  # each notebook spreads its own runs over its share of the cores


class _Kernel(KernelManager):
    """A kernel of the running interpreter, which several notebooks can use in turn."""

    def __init__(self, cores: int) -> None:
        # With no folders to search, Jupyter falls back on this interpreter's own kernel.
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.client_factory = AsyncKernelClient
        self._last_client: Any = None
        self.environment = os.environ | {"LOKY_MAX_CPU_COUNT": str(cores)}  # joblib's limit

    def client(self, **options: Any) -> Any:
        """A client with an identity of its own, or the kernel would answer the previous one."""
        if self._last_client:
            self._last_client.stop_channels()
        self._last_client = super().client(session=Session(key=self.session.key), **options)
        return self._last_client


def say(message: str) -> None:
    """Progress goes to stderr, which leaves stdout to results."""
    print(message, file=sys.stderr, flush=True)


def run_all(
    jobs: Mapping[str, Parameters], folder_of: Callable[[str], Path], checks: bool = True
) -> None:
    """Run each notebook with its parameters, side by side, and stop at the first that fails.

    `folder_of(name)` must not exist. It appears, whole, when that notebook has finished, with
    `notebooks/`, `figures/` and `data/` in it. Without `checks`, cells of that tag are left out.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we report its failures ourselves
    workers = min(joblib.cpu_count(), MAX_KERNELS, len(jobs)) or 1
    kernels = [_Kernel(cores=joblib.cpu_count() // workers) for _ in range(workers)]
    # A kernel serves several notebooks in turn, so that it imports and compiles only once.
    unclaimed, mine = list(kernels), threading.local()

    def run(name: str) -> float:
        if not hasattr(mine, "kernel"):
            mine.kernel = unclaimed.pop()
        return _run(name, jobs[name], mine.kernel, folder_of(name), checks, len(jobs) == 1)

    with ThreadPoolExecutor(workers) as pool:
        futures = {pool.submit(run, name): name for name in jobs}
        try:
            for done, future in enumerate(as_completed(futures), 1):
                say(f"[{done}/{len(jobs)}] {futures[future]} took {future.result():.0f} s")
        finally:
            running = [future for future in futures if not future.cancel()]
            while wait(running, timeout=0.1).not_done:
                for kernel in kernels:
                    if process := getattr(kernel.provisioner, "process", None):
                        process.kill()
            for kernel in kernels:
                if kernel.has_kernel:
                    kernel.shutdown_kernel(now=True)


def _run(
    name: str, values: Parameters, kernel: _Kernel, folder: Path, checks: bool, bar: bool
) -> float:
    started = time.monotonic()
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    if not checks:
        notebook.cells = [c for c in notebook.cells if "checks" not in c.metadata.get("tags", ())]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        if not kernel.has_kernel:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            kernel.start_kernel(cwd=work, env=kernel.environment, **quiet)
        clean_slate = f"import os; os.chdir({work!r}); get_ipython().reset()"
        _execute(name, new_notebook(cells=[new_code_cell(clean_slate)]), None, kernel, False)
        executed = _execute(name, notebook, values, kernel, bar)

        seconds = time.monotonic() - started
        executed.metadata.papermill = {"parameters": values, "duration": seconds}  # and no paths
        output = Path(work, "_output")
        (output / "notebooks").mkdir(parents=True)
        nbformat.write(executed, output / "notebooks" / f"{name}.ipynb")
        output.rename(folder)
    return seconds


def _execute(
    name: str, notebook: NotebookNode, values: Parameters | None, kernel: _Kernel, bar: bool
) -> NotebookNode:
    try:
        return papermill.execute_notebook(
            notebook,
            None,
            values,
            kernel_name="python3",
            language="python",
            km=kernel,
            progress_bar=bar and {"desc": name, "leave": False, "disable": None},
            start_timeout=600,
        )
    except papermill.PapermillExecutionError as error:
        first_line = error.source.strip().splitlines()[0]
        raise Failure(
            f"notebook {name} failed in cell {error.exec_count} (`{first_line}`): "
            f"{error.ename}: {error.evalue}"
        ) from None
    except DeadKernelError:
        raise Failure(f"the kernel of notebook {name} died; is there enough memory?") from None


def read_record(folder: Path, name: str) -> dict[str, Any]:
    """What the notebook's `Study` noted, and its run time in `seconds`."""
    notebook = json.loads((folder / "notebooks" / f"{name}.ipynb").read_bytes())
    record = json.loads((folder / "data" / f"{name}.json").read_bytes())
    return record | {"seconds": notebook["metadata"]["papermill"]["duration"]}
