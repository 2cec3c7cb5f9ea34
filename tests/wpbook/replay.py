"""In place of the kernels, hand `wpcore verify` the records that the notebooks would have left."""

import json
import tempfile
from pathlib import Path

from wpbook import runner


def replay(monkeypatch, record_of):
    """`record_of(name, parameters)` gives some parts of a record, or the text of an error."""

    def run_all(jobs, finished, for_book, failed):
        for notebook, parameters in jobs.items():
            name, parts = notebook.name, record_of(notebook.name, parameters)
            if isinstance(parts, str):
                failed(name, parts)
                continue
            record = {kind: {} for kind in runner.KINDS} | {"parameters": parameters, "seconds": 1}
            with tempfile.TemporaryDirectory() as folder:
                files = {f"figures/{x}.png": x for x in parts.get("figures", ())}
                for path, text in (
                    files | {f"data/{name}.json": json.dumps(record | parts)}
                ).items():
                    Path(folder, path).parent.mkdir(exist_ok=True)
                    Path(folder, path).write_text(text)
                finished(name, Path(folder))

    monkeypatch.setattr(runner, "run_all", run_all)
