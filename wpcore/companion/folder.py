"""An output folder that may also hold the user's own files.

A manifest lists each file that wpcore wrote, with its digest. Only a file that is listed and
unchanged is ever replaced or removed.
"""

import hashlib
import json
import os
import shutil
import signal
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from wpcore.companion.sources import Failure

FORMAT = 1


def patterns_of(notebook: str) -> list[str]:
    """The names of the files that a notebook may write."""
    endings = {"notebooks": ["ipynb"], "figures": ["png", "pdf", "html"], "data": ["csv", "json"]}
    return [
        f"{folder}/{notebook}{part}.{ending}"
        for folder in endings
        for ending in endings[folder]
        for part in (("",) if folder == "notebooks" else ("", "-*"))
    ]


class OutputFolder:
    def __init__(self, path: Path, patterns: list[str]) -> None:
        """Claim the files that match `patterns`, and refuse at once if an obvious one is taken."""
        self.path, self.patterns = path.expanduser().absolute(), patterns
        self.private = self.path / ".wpcore"
        self._manifest = self.private / "manifest.json"
        self._require_free(pattern for pattern in patterns if "*" not in pattern)

    def _ours(self) -> dict[str, str]:
        if not self._manifest.exists():
            return {}
        manifest = json.loads(self._manifest.read_bytes())
        if manifest["format"] != FORMAT:
            raise Failure(f"{self.path} was written by a newer wpcore; choose another --out")
        return {name: d for name, d in manifest["files"].items() if _digest(self.path / name) == d}

    def _require_free(self, names: Iterable[str]) -> None:
        ours = self._ours()
        for name in names:
            target = self.path / name
            in_the_way = [p for p in target.parents if os.path.lexists(p) and not p.is_dir()]
            if in_the_way or (os.path.lexists(target) and name not in ours):
                raise Failure(
                    f"{(in_the_way or [target])[0]} is yours, or has changed since wpcore wrote "
                    "it; move it, or choose another --out"
                )

    def publish(self, source: Path) -> None:
        """Copy the files of `source` in, and remove the earlier ones that they supersede."""
        new = {
            p.relative_to(source).as_posix(): _digest(p) for p in source.rglob("*") if p.is_file()
        }
        self._require_free(new)
        ours = self._ours()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # never leave half a book
        try:
            for name in ours.keys() - new.keys():
                if any(fnmatch(name, pattern) for pattern in self.patterns):
                    (self.path / name).unlink()
                    del ours[name]
            for name, digest in new.items():
                if ours.get(name) != digest:
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(source / name, self.path / name)
                    ours[name] = digest
        finally:
            self.private.mkdir(parents=True, exist_ok=True)
            self._manifest.write_text(json.dumps({"format": FORMAT, "files": ours}, indent=0))
            signal.signal(signal.SIGINT, handler)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
