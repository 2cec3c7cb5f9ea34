"""Where the book's sources are, and what version of the code reads them."""

import difflib
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

import wpcore
from wpcore._base.errors import Failure

PACKAGE, PUBLISHER = Path(wpcore.__file__).resolve().parent, Path(__file__).resolve().parent
# A wheel carries the sources inside this package; in a checkout they lie beside it.
IN_CHECKOUT = not (PUBLISHER / "_sources").is_dir()
ROOT = PACKAGE.parent if IN_CHECKOUT else PUBLISHER / "_sources"
BOOK, NOTEBOOKS = ROOT / "book", ROOT / "notebooks"

LIBRARIES = "numpy scipy numba mpmath joblib pandas scikit-learn matplotlib papermill jupyter-book"


def say(message: str) -> None:
    """Progress goes to stderr, which leaves stdout to results."""
    print(message, file=sys.stderr, flush=True)


def notebook_names() -> list[str]:
    """Those that the book's table of contents lists. Other files in their folder are a reader's."""
    return re.findall(r"file: notebooks/(\w+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))


def chapter_titles() -> dict[str, str]:
    pages = {path.stem: path.read_text(encoding="utf-8") for path in BOOK.glob("*.md")}
    return {name: x[1] for name, page in pages.items() if (x := re.search("(?m)^# (.+)", page))}


def config() -> dict[str, Any]:
    """`_config.yml`, with the addresses that it leaves to the workflow."""
    config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    config["repository"]["url"] = config["repository"]["url"] or os.getenv("WPCORE_REPOSITORY", "")
    config["html"].setdefault("baseurl", os.getenv("WPCORE_SITE", ""))
    if config["repository"]["url"]:
        config["html"] |= {"use_repository_button": True, "use_edit_page_button": True}
        config["launch_buttons"]["binderhub_url"] = "https://mybinder.org"
    return config


def citation() -> dict[str, Any]:
    return yaml.safe_load((ROOT / "CITATION.cff").read_bytes())


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        typed = Path(name).stem.lower()
        by_case = {x.lower(): x for x in known if abs(len(x) - len(typed)) <= 1 + len(typed) // 6}
        near = difflib.get_close_matches(typed, by_case, n=1, cutoff=0.7)
        hint = f"; did you mean {by_case[near[0]]}?" if near else "."
        choices = f"The choices are {', '.join(known)}" if known else "It has none"
        raise Failure(f"there is no {kind} {name!r}{hint} {choices}")


def require_own_checkout() -> None:
    """In a copy of a checkout, the original's command would read and rewrite the original."""
    here = Path.cwd().resolve()
    folders = [x for x in (here, *here.parents) if (x / "wpbook/sources.py").is_file()]
    if IN_CHECKOUT and folders and not folders[0].samefile(ROOT):
        raise Failure(
            f"this command belongs to the checkout {ROOT}, but you are in {folders[0]}; "
            "run `make setup` here, and activate this .venv"
        )


def environment() -> dict[str, str]:
    """For a Python process in another folder, which must import this same wpcore."""
    theirs = os.environ.get("PYTHONPATH")
    paths = [str(ROOT)] if IN_CHECKOUT else []
    paths += map(os.path.abspath, theirs.split(os.pathsep) if theirs else ())
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"}


def versions() -> dict[str, str]:
    return {
        "Platform": f"{platform.system()} on {platform.machine()}",
        "Python": platform.python_version(),
        "wpcore": wpcore.__version__,
        **{name: metadata.version(name) for name in LIBRARIES.split()},
    }


def hardware() -> dict[str, Any]:
    """The processor that numba compiles for, and the cores that the simulations may use."""
    from joblib import cpu_count  # both are slow to import
    from llvmlite.binding import get_host_cpu_name

    return {"processor": get_host_cpu_name(), "cores": cpu_count()}


def commit() -> str:
    """The commit of a checkout, or the one that `hatch_build.py` put into the wheel."""
    found = ""
    if not IN_CHECKOUT:
        found = metadata.distribution("wpcore").read_text("extra_metadata/commit") or ""
    elif (ROOT / ".git").exists() and shutil.which("git"):
        describe = ["git", "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=-edited"]
        found = subprocess.run(describe, cwd=ROOT, capture_output=True).stdout.decode()
    return found.strip() or "not recorded"
