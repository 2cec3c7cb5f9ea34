"""Showing a figure or a table, and saving it so that it can be understood away from its page."""

import io
import textwrap
import time
from collections.abc import Iterable, Sequence
from itertools import count
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import Image, Markdown, display

import wpcore
from wpcore.companion import book, results, summary, text
from wpcore.companion.results import Rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OUTPUT = Path("_output")  # in the notebook's working folder
NOTE_POINTS = 6.5  # the size of the note under a figure


def figure(drawing: "Figure", data: Iterable[Rows], name: str, title: str) -> None:
    """Show a figure, and save it as PNG and PDF with its `data` as CSV. `title` says what it is."""
    data = list(data)
    note = f"{title}. {_described(data)}. wpcore {wpcore.__version__}."
    png, pdf = _render(drawing, title, note)
    save({f"figures/{name}.png": png, f"figures/{name}.pdf": pdf, f"data/{name}.csv": _csv(data)})
    on_the_page = {"image": {"alt": title, "width": "520px"}}
    record = {
        "figures": {name: title},
        "shapes": {name: drawing.get_size_inches().tolist()},  # without the note
        "shown": _shown(f"figure {name}", [x.compared for x in data]),
    }
    metadata = {"mystnb": on_the_page, "wpcore": record}
    display(Image(png, width=620, alt=title), metadata=metadata)


def table(lines: Sequence[dict[str, Any]], made_by: Any, name: str, title: str) -> None:
    """Show a table, and save it as CSV. `made_by` is as for `results.rows`."""
    frame = pd.DataFrame(lines, dtype=object)
    values = frame.map(lambda x: getattr(x, "value", x))
    save({f"data/{name}.csv": _csv([results.rows(title, made_by, **values)])})
    shown = frame.map(text.number).to_markdown(index=False, disable_numparse=True)
    record = {"tables": {name: shown}, "shown": _shown(f"table {name}", lines)}
    display(Markdown(shown), metadata={"wpcore": record})


def save(contents: dict[str, bytes]) -> None:
    """Write files under `_output`. What they would replace moves to a folder in `earlier`."""
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    folders = (OUTPUT / "earlier" / f"{stamp}-{n}" for n in count(1))
    earlier = next(folder for folder in folders if not folder.exists())
    for name, content in contents.items():
        path = OUTPUT / name
        if path.exists() and path.read_bytes() != content:
            earlier.mkdir(parents=True, exist_ok=True)
            path.rename(earlier / path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    if earlier.exists():
        print(f"The files that this replaces are kept in {earlier}.")


def _shown(place: str, series: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """For the book, a summary of each series or line, under its place and its labels."""
    found: dict[str, Any] = {}
    for columns in series if book.is_running else ():
        labels = {name: x for name, x in columns.items() if type(x) is str}
        name = key = f"{place}: {', '.join(labels.values())}".removesuffix(": ")
        for n in count(2):
            if key not in found:
                break
            key = f"{name} ({n})"
        found[key] = {name: summary.of(x) for name, x in columns.items() if name not in labels}
    return found


def _csv(data: list[Rows]) -> bytes:
    """The numbers first. A setting that is among them already only fills that column's gaps."""
    numbers = pd.concat((x.numbers for x in data), ignore_index=True)
    about = pd.concat((x.about for x in data), ignore_index=True)
    columns = dict(numbers.items())
    for name, column in about.convert_dtypes().items():  # whole numbers stay whole beside a gap
        columns[name] = (
            numbers[name].where(numbers[name].notna(), column) if name in numbers else column
        )
    frame = pd.DataFrame(columns).assign(wpcore=wpcore.__version__)
    return frame.to_csv(index=False, float_format="%.12g", lineterminator="\n").encode()


def _described(data: list[Rows]) -> str:
    """The settings that all the series share, and then the others, under each series' label."""
    about = pd.concat(x.about.assign(label=_label(x)) for x in data)
    if "t_max" in about:  # a series may stop short of it, to keep markers apart
        about["t_max"] = about["t_max"].dropna().max()
    groups = about.groupby("label", sort=False)
    own = [
        x
        for x in about
        if x != "label" and len({(*v,) for v in groups[x].apply(_values)} - {()}) > 1
    ]
    parts = [_listed(about.drop(columns=[*own, "label"]))]
    each = [
        f"{label}: {_listed(series[own], str(label))}".removesuffix(": ")
        for label, series in groups
        if series[own].notna().any(axis=None)
    ]
    parts += [f"Series: {' | '.join(each)}"] if each else []
    if {"theory", "simulation"} <= {str(x.compared.get("source")) for x in data}:
        parts.insert(0, "Lines are theory, and markers simulation")
    return ". ".join(parts)


def _label(series: Rows) -> str:
    return next((x for x in series.compared.values() if isinstance(x, str)), "all")


def _values(column: pd.Series) -> list[Any]:
    return list(dict.fromkeys(column.dropna()))


def _listed(about: pd.DataFrame, label: str = "") -> str:
    """Each setting with its values, or their range if they are many, unless the label says it."""
    parts = []
    for name, column in about.items():
        values = [textwrap.shorten(x, 150) if isinstance(x, str) else x for x in _values(column)]
        if len(values) > 8 and all(isinstance(x, Real) for x in values):
            values = [f"{min(values):.3g} to {max(values):.3g}"]
        written = results.written(str(name), *values)
        parts += [written] if values and values != [label] and written != label else []
    return "; ".join(parts)


def _render(drawing: "Figure", title: str, note: str) -> tuple[bytes, bytes]:
    """The figure as PNG and PDF, with the note in a strip under it. It is left as it was."""
    from matplotlib import rc_context, transforms  # after `plots` has quietened it

    (width, height), engine = drawing.get_size_inches(), drawing.get_layout_engine()
    lines = textwrap.wrap(note.replace(" = ", "\xa0=\xa0"), int(width * 128 / NOTE_POINTS))
    strip = (len(lines) + 1) * 1.25 * NOTE_POINTS / 72
    page = transforms.Bbox([[0, -strip], [width, height]])
    look: dict[str, Any] = {"alpha": 0.75, "parse_math": False, "usetex": False, "va": "bottom"}
    artist = drawing.text(0.01, (0.03 - strip) / height, "\n".join(lines), size=NOTE_POINTS, **look)
    png, pdf = io.BytesIO(), io.BytesIO()
    # Under these two settings, an engine of None means none.
    with rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        try:
            about: dict[str, Any] = {"Title": title, "Description": note}
            drawing.savefig(png, format="png", bbox_inches=page, metadata=about)
            drawing.set_layout_engine(None)  # the same layout in both files, worked out once
            about = {"Title": title, "Subject": note, "CreationDate": None}
            drawing.savefig(pdf, format="pdf", bbox_inches=page, metadata=about)
        finally:
            artist.remove()
            drawing.set_layout_engine(engine)
    return png.getvalue(), pdf.getvalue()
