"""The `wpcore` command. Jupyter is imported only when it is needed, so that refusals are quick."""

import argparse
import io
import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import wpcore
from wpbook import links, parameters, sources
from wpbook.folder import OutputFolder, patterns_of
from wpbook.parameters import Notebook
from wpbook.sources import NOTEBOOKS, Failure, notebook_names, say
from wpcore.companion import check


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(_pairs_split(sys.argv[1:] if arguments is None else arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every letter
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as on Ctrl-C
    try:
        sources.require_own_checkout()
        return options.command(options) or 0
    except (Failure, OSError) as error:
        say(f"wpcore: {error}")
        return 2
    except KeyboardInterrupt:
        say("wpcore: interrupted; the output folder keeps the earlier results, or gets all the new")
        return 130


def _pairs_split(words: Sequence[str]) -> list[str]:
    """`-p N=100`, as `wpcore list` writes a parameter, is the same as `-p N 100`."""
    split: list[str] = []
    for word in words:
        split += word.split("=", 1) if split[-1:] == ["-p"] else [word]
    return split


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wpcore", description="Build, re-run or verify the book.")
    parser.add_argument("--version", action="version", version=f"wpcore {wpcore.__version__}")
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
    sub.add_argument("notebook", help="a name that `wpcore list` shows, or your own .ipynb")
    pair: dict[str, Any] = {"nargs": 2, "metavar": ("NAME", "VALUE")}
    sub.add_argument("-p", action="append", default=[], help="set a parameter; beats -f", **pair)
    sub.add_argument("-f", action="append", default=[], type=Path, metavar="FILE.yml")
    sub.add_argument("--out", type=Path, default="_run", metavar="DIR", help="default: _run")

    add("list", _list)

    sub = add("copy", _copy)
    which = sub.add_mutually_exclusive_group(required=True)
    which.add_argument("notebooks", nargs="*", default=[], metavar="NOTEBOOK", help="see `list`")
    which.add_argument("--all", action="store_true", help="every notebook of the book")
    sub.add_argument("--worksheet", action="store_true", help="cells to fill in, and no solutions")
    sub.add_argument("--out", type=Path, default=".", metavar="DIR", help="default: this folder")

    sub = add("verify", _verify)
    sub.add_argument("notebooks", nargs="*", metavar="NOTEBOOK", help="default: all")
    sub.add_argument("--papers", action="store_true", help="all the papers' claims and figures")
    sub.add_argument("--out", type=Path, metavar="DIR", help="leave a report and the figures there")
    sub.add_argument("--json", action="store_true", help="print JSON in place of text")
    other = sub.add_mutually_exclusive_group()
    other.add_argument("--seed", help="use this seed in place of the published one")
    other.add_argument(
        "--update", action="store_true", help="publish the notebooks' defaults and values"
    )
    return parser


def _build(options: argparse.Namespace) -> None:
    """Run the notebooks and render the book."""
    from wpbook import build

    out = options.out.expanduser().absolute()
    build.build(out, options.pdf)
    print(f"Open {out / 'html' / 'index.html'}" + (f" or {out / build.PDF}" if options.pdf else ""))


def _run(options: argparse.Namespace) -> None:
    """Run one notebook with your own parameters."""
    path = Path(options.notebook)
    if not (path.suffix == ".ipynb" and path.is_file()):
        path = NOTEBOOKS / f"{_known(options.notebook, 'file or notebook')}.ipynb"
    notebook = Notebook(path)
    given = {key: value for file in options.f for key, value in parameters.read_file(file).items()}
    values = notebook.resolve(given | dict(options.p))
    # A copy saves its figures under the original's names, so it gets a folder of its own.
    ours = path.parent.samefile(NOTEBOOKS) and notebook.name in notebook_names()
    out = options.out / ("" if ours else notebook.name)
    patterns = patterns_of(notebook.name) + ([] if ours else ["figures/*", "data/*", "files/*"])
    job = f"run {notebook.name}" + ("" if ours else f" (in {_way(out, notebook.folder)})")
    folder = OutputFolder(out, job, patterns)

    def publish(name: str, outputs: Path) -> None:
        if ours:
            links.rewrite(outputs / f"notebooks/{name}.ipynb", links.anywhere())
        with folder.locked() as scratch:
            folder.publish(shutil.copytree(outputs, scratch / "product"))

    from wpbook import runner

    say(f"Running {notebook.name} with {parameters.as_settings(notebook.defaults | values)}")
    runner.run_all({notebook: values}, publish, for_book=False)
    print(f"Wrote notebooks/, figures/ and data/ under {folder.path}")


def _way(start: Path, end: Path) -> str:
    """A relative path, which stays the same when both move. Windows has none between drives."""
    start = start.expanduser().resolve()
    return Path(os.path.relpath(end, start) if start.drive == end.drive else end).as_posix()


def _known(typed: str, kind: str = "notebook") -> str:
    """The name of one of the book's notebooks, given with or without `.ipynb`."""
    sources.require_known(kind, name := typed.removesuffix(".ipynb"), notebook_names())
    return name


def _list(options: argparse.Namespace) -> None:
    """Show the notebooks, with their parameters and defaults."""
    names = notebook_names()
    for name in names:
        defaults = Notebook(NOTEBOOKS / f"{name}.ipynb").defaults
        print(f"{name:{max(map(len, names))}}  {parameters.as_settings(defaults)}")


def _copy(options: argparse.Namespace) -> None:
    """Hand out clean notebooks, with solutions or as worksheets."""
    from wpbook import copies

    names = list(dict.fromkeys(map(_known, options.notebooks))) or notebook_names()
    for path in copies.hand_out(names, options.out.expanduser(), options.worksheet):
        print(path)


def _verify(options: argparse.Namespace) -> int:
    """Recompute all that the book shows, and compare it with the published values."""
    named = list(map(_known, options.notebooks))
    seed = {} if options.seed is None else {"seed": check.seed("seed", options.seed)}
    if options.update and not sources.IN_CHECKOUT:
        raise Failure("--update works only in a checkout; it would rewrite this installed copy")

    from wpbook import published, report, report_page, report_text, verify

    papers = report.notebooks_of_the_papers() if options.papers else []
    names = list(dict.fromkeys(papers + named)) or notebook_names()
    if options.update:
        notebooks = [Notebook(NOTEBOOKS / f"{name}.ipynb") for name in names]
        jobs = {notebook: notebook.resolve({}) for notebook in notebooks}
    else:
        jobs = published.jobs(names)
        for values in jobs.values():
            values.update(seed if "seed" in values else {})
    folder = options.out and OutputFolder(options.out, "verify", report.files_of(names))
    page = folder.path / "report.html" if folder else None
    with folder.locked() if folder else TemporaryDirectory() as scratch:
        say(f"Running {len(jobs)} of the notebooks afresh")
        product = Path(scratch, "product")
        found, records = report.recompute(jobs, product)
        try:  # the files first, since a pipe that closes early must not cost them
            if folder:
                product.mkdir(exist_ok=True)
                texts = report_page.as_page(found, product / "figures"), report.as_json(found)
                for name, text in zip(report.FILES, texts, strict=True):
                    (product / name).write_bytes(f"{text}\n".encode())
                folder.publish(product)
        finally:
            print(
                report.as_json(found) if options.json else report_text.as_text(found, named, page)
            )
    if page:
        say(f"The report is {page}")
    if found["errors"]:
        raise Failure("\n".join(found["errors"].values()))
    if not options.update:
        return 0 if found["ok"] else 1

    if broken := {x["status"] for x in found["claims"] + found["shown"]} & verify.UNPUBLISHABLE:
        raise Failure(f"nothing was published, since a result is: {', '.join(sorted(broken))}")
    published.replace(records)
    say(f"Published the recomputed values in {published.PATH}")
    return 0
