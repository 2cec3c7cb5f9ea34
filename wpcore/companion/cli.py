"""The `wpcore` command. Jupyter is imported only when it is needed, so that refusals are quick."""

import argparse
import json
import re
import signal
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from wpcore.companion import claims, parameters
from wpcore.companion.folder import OutputFolder, patterns_of
from wpcore.companion.sources import Failure, notebook_name, notebook_names


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as on Ctrl-C
    try:
        return options.command(options) or 0
    except (Failure, OSError) as error:
        print(f"wpcore: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("wpcore: interrupted; earlier results are as they were", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wpcore", description="Build, re-run or verify the book.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: Any) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        sub.set_defaults(command=command)
        return sub

    sub = add("build", _build)
    sub.add_argument("--out", type=Path, default="_build", metavar="DIR", help="default: _build")
    sub.add_argument("--pdf", action="store_true", help="also write DIR/wpcore.pdf; needs TeX")

    sub = add("run", _run)
    sub._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # -1e3 is a value, not an option
    sub.add_argument("notebook", help="a name that `wpcore list` shows")
    pair: dict[str, Any] = {"nargs": 2, "metavar": ("NAME", "VALUE")}
    sub.add_argument("-p", action="append", default=[], help="set a parameter; beats -f", **pair)
    sub.add_argument("-f", action="append", default=[], type=Path, metavar="FILE.yml")
    sub.add_argument("--out", type=Path, default="_run", metavar="DIR", help="default: _run")

    add("list", _list)

    sub = add("verify", _verify)
    sub.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="default: all")
    sub.add_argument("--json", action="store_true", help="print JSON in place of a table")
    other = sub.add_mutually_exclusive_group()
    other.add_argument("--seed", help="use this seed in place of the published one")
    other.add_argument(
        "--update", action="store_true", help="publish the notebooks' defaults and values"
    )
    return parser


def _build(options: argparse.Namespace) -> None:
    """Run the notebooks and render the book."""
    from wpcore.companion import book

    out = book.build(options.out, options.pdf)
    print(f"Open {out / 'html' / 'index.html'}" + (f" or {out / book.PDF}" if options.pdf else ""))


def _run(options: argparse.Namespace) -> None:
    """Run one notebook with your own parameters."""
    name = notebook_name(options.notebook)
    given = {key: value for path in options.f for key, value in parameters.read_file(path).items()}
    values = parameters.resolve(name, given | dict(options.p))
    folder = OutputFolder(options.out, patterns_of(name))

    from wpcore.companion import runner

    runner.say(f"Running {name} with {_settings(values)}")
    folder.private.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.private) as work:
        runner.run_all({name: values}, Path(work).joinpath)
        folder.publish(Path(work, name))
    print(f"Wrote notebooks/, figures/ and data/ under {folder.path}")


def _list(options: argparse.Namespace) -> None:
    """Show the notebooks, with their parameters and defaults."""
    rows = [(name, _settings(parameters.defaults(name))) for name in notebook_names()]
    print(tabulate(rows, tablefmt="plain"))


def _settings(values: parameters.Parameters) -> str:
    return " ".join(f"{name}={parameters.as_text(value)}" for name, value in values.items())


def _verify(options: argparse.Namespace) -> int:
    """Recompute the claims, and compare them with the published values."""
    names = [notebook_name(name) for name in options.notebooks] or notebook_names()
    seed = {} if options.seed is None else parameters.check({"seed": options.seed})

    from wpcore.companion import book, runner

    if options.update:
        jobs = {name: parameters.defaults(name) for name in names}
    else:
        jobs = {
            n: v | seed if "seed" in v else v for n, v in book.published_parameters(names).items()
        }
    runner.say(f"Running {len(jobs)} of the notebooks afresh")
    with tempfile.TemporaryDirectory() as work:
        runner.run_all(jobs, Path(work).joinpath, checks=False)
        records = {name: runner.read_record(Path(work, name), name) for name in jobs}
    if options.update:
        claims.publish(records)
    rows = claims.compare(records)
    agree = sum(row["status"] == "ok" for row in rows)
    if options.json:
        report = {"format": claims.FORMAT, "ok": agree == len(rows), "claims": rows}
        # JSON has no NaN or infinity, so they become null.
        print(json.dumps(json.loads(json.dumps(report), parse_constant=lambda _: None), indent=1))
    else:
        print(tabulate(map(_line, rows), ["claim", "verdict", "computed", "published", "status"]))
        print(f"\n{agree} of {len(rows)} claims agree with the published values")
    return 0 if agree == len(rows) else 1


def _line(row: dict[str, Any]) -> list[str]:
    sides = row["computed"], row["published"]
    values = [f"{side['value']:.5g} +- {side['error']:.2g}" if side else "" for side in sides]
    return [row["claim"], sides[0]["verdict"] if sides[0] else "", *values, row["status"]]
