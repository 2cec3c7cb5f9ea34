"""Where the book's sources are, and what version of the code reads them."""

import difflib
import hashlib
import json
import platform
import shutil
import subprocess
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the sources inside the package; in a checkout they lie beside it.
ROOT = PACKAGE / "_sources" if (PACKAGE / "_sources").is_dir() else PACKAGE.parent
BOOK, NOTEBOOKS = ROOT / "book", ROOT / "notebooks"

LIBRARIES = "wpcore numpy scipy numba mpmath joblib pandas matplotlib papermill jupyter-book"


class Failure(Exception):
    """Something that the user can put right. The message is all that they need to see."""


def notebook_names() -> list[str]:
    return sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))


def notebook_name(typed: str) -> str:
    """The stem of one of the book's notebooks, given with or without `.ipynb`."""
    name = typed.removesuffix(".ipynb")
    require_known("notebook", name, notebook_names())
    return name


def require_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        by_case = {option.lower(): option for option in known}
        near = difflib.get_close_matches(Path(name).stem.lower(), by_case, n=1, cutoff=0.5)
        hint = f"did you mean {by_case[near[0]]}? " if near else ""
        raise Failure(f"there is no {kind} {name!r}; {hint}The choices are {', '.join(known)}")


def versions() -> dict[str, str]:
    return {
        "Platform": f"{platform.system()} on {platform.machine()}",
        "Python": platform.python_version(),
        **{name: metadata.version(name) for name in LIBRARIES.split()},
    }


def fingerprint(notebook: str, parameters: dict[str, object]) -> str:
    """A digest of all that a notebook's outputs depend on."""
    code = sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".html"))
    contents = [path.read_bytes() for path in [NOTEBOOKS / f"{notebook}.ipynb", *code]]
    return hashlib.sha256(repr((parameters, versions(), contents)).encode()).hexdigest()[:20]


def commit() -> str:
    """The commit of a checkout, or the one that pip installed from."""
    if (ROOT / ".git").exists() and shutil.which("git"):
        describe = ["git", "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=-edited"]
        found = subprocess.run(describe, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    else:
        origin = json.loads(metadata.distribution("wpcore").read_text("direct_url.json") or "{}")
        found = origin.get("vcs_info", {}).get("commit_id")
    return found or "not recorded"
