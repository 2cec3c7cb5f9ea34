"""A run of `wpcore verify`: which notebooks it takes, and the record of what it found."""

import json
import re
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from wpbook import claims, excerpts, published, runner, sentences, sources, verify
from wpbook.sentences import Report

FILES = "report.html", "report.json"


def notebooks_of_the_papers() -> list[str]:
    """Those that measure a claim of either paper, or remake one of its figures."""
    stored, remakes = published.load()["claims"], excerpts.remakes()
    theirs = [key for key, x in claims.load().items() if x.source in claims.PAPERS]
    needed = {stored[key]["notebook"] for key in theirs if key in stored}
    needed |= {name for name, kind, x in _published() if kind == "figure" and x in remakes}
    return [name for name in sources.notebook_names() if name in needed]


def files_of(names: list[str]) -> list[str]:
    """The files that a review of these notebooks will leave, if they show what they published."""
    saved = {(kind, x) for name, kind, x in _published() if name in names}
    files = {f"data/{x}.csv" for kind, x in saved if kind in ("figure", "table", "data")}
    files |= {f"figures/{x}.{y}" for kind, x in saved if kind == "figure" for y in ("png", "pdf")}
    return [*FILES, *sorted(files), *(f"data/{name}.json" for name in names)]


def _published() -> list[tuple[str, str, str]]:
    """The notebook, kind and name of each thing that the book shows."""
    return re.findall(r"(?m)^(\w+)/(\w+) ([\w-]+)", "\n".join(published.load()["shown"]))


def recompute(jobs: runner.Jobs, product: Path) -> tuple[Report, claims.Records]:
    """Run every notebook, even if some fail, and gather their figures and data in `product`."""
    date, started = datetime.now(UTC), time.monotonic()
    versions, commit = sources.versions(), sources.commit()
    ran: dict[str, Any] = {}
    errors: dict[str, str] = {}

    def keep(name: str, outputs: Path) -> None:
        ran[name] = runner.read_record(outputs, name)
        shutil.copytree(outputs, product, ignore=lambda *_: ["notebooks"], dirs_exist_ok=True)

    runner.run_all(jobs, keep, for_book=True, failed=errors.__setitem__)
    nothing: Any = {kind: {} for kind in runner.KINDS} | {"seconds": None}
    records = {x.name: ran.get(x.name, nothing | {"parameters": jobs[x]}) for x in jobs}
    rows = verify.compare_claims(records)
    shown = verify.compare_shown({name: x for name, x in records.items() if name in ran})
    seeds = {values["seed"] for values in jobs.values() if "seed" in values}
    about = "parameters", "seconds", "figures", "checks"
    notebooks = {
        x.name: {"title": _title(x.document) or x.name} | {k: records[x.name][k] for k in about}
        for x in jobs
    }
    found = {
        "ok": not errors and all(row["status"] == "ok" for row in rows + shown),
        "version": versions.pop("wpcore"),
        "commit": commit,
        "platform": versions.pop("Platform"),
        **sources.hardware(),
        "libraries": versions,
        "date": date.isoformat(timespec="seconds"),
        "seed": seeds.pop() if len(seeds) == 1 else None,
        "seconds": round(time.monotonic() - started, 1),
        "note": sentences.UNSEEN,
        "errors": errors,
        "ranges_only": verify.not_repeated(records),
        "left_out": _left_out(records, rows),
        **_explained(rows),
        "notebooks": notebooks,
        "claims": rows,
        "shown": shown,
    }
    return {"format": 1, "summary": sentences.summary(found)} | found, records


def _title(document: Any) -> str:
    prose = (x["source"] for x in document["cells"] if x["cell_type"] == "markdown")
    return next(iter(re.findall(r"(?m)^# (.+)", "\n".join(prose))), "")


def _left_out(records: claims.Records, rows: list[verify.Row]) -> dict[str, Any]:
    """The notebooks that were not asked for, and the claims and remakes that were not made."""
    measured = {row["claim"] for row in rows if row["computed"]}
    drawn = {figure for record in records.values() for figure in record["figures"]}
    return {
        "notebooks": [name for name in sources.notebook_names() if name not in records],
        "figures": [figure for figure in excerpts.remakes() if figure not in drawn],
        "claims": [
            {"claim": key, "source": x.source, "place": x.place, "words": x.claim}
            for key, x in claims.load().items()
            if key not in measured
        ],
    }


def _explained(rows: list[verify.Row]) -> dict[str, Any]:
    """The two papers, with the definitions that the claims of this run need."""
    primer = yaml.safe_load(Path(__file__).with_name("primer.yml").read_bytes())
    papers, remakes = {}, excerpts.remakes()
    for cited in sources.citation()["references"]:
        source = cited["authors"][0]["family-names"]
        *first, last = (f"{x['given-names']} {x['family-names']}" for x in cited["authors"])
        ours = primer[source]
        papers[source] = {
            "authors": f"{', '.join(first)} and {last}",
            "year": cited["year"],
            "title": cited["title"],
            "published_in": cited.get("journal")
            or f"{cited['institution']['name']} report {cited['number']}",
            "proposes": ours["proposes"],
            "remakes": {x: original for x, (paper, original) in remakes.items() if paper == source},
        }
        if any(row.get("source") == source for row in rows):
            terms, tables = excerpts.terms("notation"), excerpts.symbols()
            papers[source] |= {
                "setting": ours["setting"],
                "repaired": ours.get("repaired"),
                "qualified_by": ours.get("qualified_by", []),
                "terms": {term: terms[term] for term in ours["terms"]},
                "symbols": {x: tables[k][x] for k, names in ours["symbols"].items() for x in names},
            }
    verdicts = {name.lower(): meaning for name, meaning in excerpts.terms("claims").items()}
    return {"papers": papers, "verdicts": verdicts}


def as_json(report: Report) -> str:
    """JSON has no NaN or infinity, so they become null."""
    return json.dumps(json.loads(json.dumps(report), parse_constant=lambda _: None), indent=1)
