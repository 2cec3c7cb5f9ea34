"""What the report quotes from the chapters, so that each definition and caption has one source.

An excerpt is plain text, with TeX between dollars and code between backticks.
"""

import re

from wpbook import sources

Definitions = dict[str, str]

REMAKE = re.compile(r"Our remake of (Fig\. \d+ of (\w+) et al\.)")


def terms(chapter: str) -> Definitions:
    """The terms that a chapter defines in a list."""
    entries = re.findall(r"(?m)^(\S.*)\n: (.*(?:\n  .*)*)", _chapters().get(chapter, ""))
    return {term: _standing_alone(meaning) for term, meaning in entries}


def symbols() -> dict[str, Definitions]:
    """The tables of the notation page, by their headings."""
    tables = {}
    for section in _chapters().get("notation", "").split("\n### ")[1:]:
        rows = re.findall(r"(?m)^\| (\$.*?) \| (.*?) \|", section)
        tables[section.partition("\n")[0]] = {name: _standing_alone(x) for name, x in rows}
    return tables


def captions() -> dict[str, str]:
    book = "\n".join(_chapters().values())
    found = re.findall(r"(?s):::\{figure\} figures/([\w-]+)\.\*.*?\n\n(.*?)\n\n", book)
    return {figure: _standing_alone(caption) for figure, caption in found}


def remakes() -> dict[str, tuple[str, str]]:
    """Each figure whose caption calls it a remake, with its paper and the original's name."""
    found = ((figure, REMAKE.match(caption)) for figure, caption in captions().items())
    return dict(sorted(((figure, (x[2], x[1])) for figure, x in found if x), key=lambda x: x[1]))


def _chapters() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sources.BOOK.glob("*.md")}


def _standing_alone(myst: str) -> str:
    """Without links, and without the sentences that only point elsewhere or quote a number."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(myst.split()))
    text = " ".join(x for x in sentences if not x.startswith("See ") and "{glue" not in x)
    text = re.sub(r"\{\w+\}`([^`]*) <[^`]*>`", r"\1", text)
    text = re.sub(r"\{eq\}`[^`]*`", "an equation in the book", text)
    text = re.sub(r"\{numref\}`[^`]*`", "another figure in the book", text)
    return re.sub(r"\*(\w[\w -]*)\*", r"\1", text)
