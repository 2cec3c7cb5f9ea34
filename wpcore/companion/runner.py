"""Run notebooks through papermill, in kernels of this interpreter."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path
from typing import Any

import joblib
import nbformat
import papermill
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError

from wpcore.companion.parameters import Parameters
from wpcore.companion.sources import NOTEBOOKS, Failure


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
    # With no folders to search, Jupyter falls back on the kernel of the running interpreter.
    specs = KernelSpecManager(kernel_dirs=[])
    kernels = {name: KernelManager(kernel_spec_manager=specs) for name in jobs}
    with ThreadPoolExecutor(min(joblib.cpu_count(), 8)) as pool:
        futures = {
            pool.submit(_run, name, values, kernels[name], folder_of(name), checks, len(jobs)): name
            for name, values in jobs.items()
        }
        try:
            for done, future in enumerate(as_completed(futures), 1):
                say(f"[{done}/{len(jobs)}] {futures[future]} took {future.result():.0f} s")
        finally:
            running = [future for future in futures if not future.cancel()]
            while wait(running, timeout=0.1).not_done:
                for kernel in kernels.values():
                    if process := getattr(kernel.provisioner, "process", None):
                        process.kill()


def _run(
    name: str, values: Parameters, kernel: KernelManager, folder: Path, checks: bool, jobs: int
) -> float:
    started = time.monotonic()
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    notebook.cells = [
        c for c in notebook.cells if checks or "checks" not in c.metadata.get("tags", ())
    ]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        kernel.start_kernel(cwd=work, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            executed = papermill.execute_notebook(
                notebook,
                None,
                values,
                kernel_name="python3",
                km=kernel,
                progress_bar=jobs == 1 and {"desc": name, "leave": False, "disable": None},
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
        finally:
            with contextlib.suppress(RuntimeError):
                kernel.shutdown_kernel(now=True)

        seconds = time.monotonic() - started
        executed.metadata.papermill = {"parameters": values, "duration": seconds}  # and no paths
        output = Path(work, "_output")
        (output / "notebooks").mkdir(parents=True)
        nbformat.write(executed, output / "notebooks" / f"{name}.ipynb")
        output.rename(folder)
    return seconds


def read_record(folder: Path, name: str) -> dict[str, Any]:
    """What the notebook's `Study` noted, and its run time in `seconds`."""
    notebook = json.loads((folder / "notebooks" / f"{name}.ipynb").read_bytes())
    record = json.loads((folder / "data" / f"{name}.json").read_bytes())
    return record | {"seconds": notebook["metadata"]["papermill"]["duration"]}
