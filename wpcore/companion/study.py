"""A notebook's link to the book: its checked parameters, and all that it hands on."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython.display import Image, Markdown, display

from wpcore.companion import claims, parameters
from wpcore.companion.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OUTPUT = Path("_output")  # in the notebook's working folder
GLUE = "application/papermill.record/"


class Study:
    """Check a notebook's parameters, and give them their proper types in its `namespace`.

    `published` tells whether they are the book's, about which the notebook may assert more.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        values = parameters.check({key: namespace[key] for key in parameters.names(name)})
        parameters.check_simulations(name, values)
        namespace.update(values)
        self.name = name
        self.published = values == claims.published()["parameters"].get(name)
        self.record: dict[str, Any] = {"parameters": values, "figures": [], "tables": {}}
        self.record["measurements"] = {}
        self._write_record()

    def figure(self, figure: "Figure", data: pd.DataFrame, alt: str, part: str = "") -> None:
        """Save a figure as PNG and PDF, with its data as CSV, and show it."""
        png = self.path("figures", part, ".png")
        figure.savefig(png)
        figure.set_layout_engine("none")  # the same layout in both files, worked out once
        figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})
        self._write_csv(data, part)
        self.record["figures"].append(png.stem)
        self._write_record()
        display(
            Image(filename=png, width=620, alt=alt),
            metadata={"mystnb": {"image": {"alt": alt, "width": "520px"}}},
        )

    def table(self, data: pd.DataFrame, part: str) -> None:
        """Save a table as CSV, show it, and offer it to the chapters."""
        text = data.map(show).to_markdown(index=False, disable_numparse=True)
        self.record["tables"][self._write_csv(data, part).stem] = text
        self._write_record()
        display(Markdown(text))

    def quote(self, **values: Any) -> None:
        """Glue numbers for the chapters to quote, and print them."""
        for key, value in values.items():
            # This is the output of myst_nb.glue, which takes seconds to import Sphinx.
            scrap = {"scrapbook": {"name": key, "mime_prefix": GLUE}}
            display({f"{GLUE}text/plain": repr(show(value))}, raw=True, metadata=scrap)
        print(*(f"{key} = {show(value)}" for key, value in values.items()), sep="\n")

    def measure(self, claim: str, value: float | Estimate, error: float | None = None) -> None:
        """Report what a claim is judged by: an estimate, or a value and its numerical error."""
        if isinstance(value, Estimate):
            value, error = value.value, value.error
        elif error is None:
            error = 1e-6 * abs(value)
        self.record["measurements"][claim] = {"value": float(value), "error": float(error)}
        self._write_record()
        print(f"{claim}: {claims.with_error(float(value), float(error))}")

    def path(self, folder: str, part: str, suffix: str) -> Path:
        (OUTPUT / folder).mkdir(parents=True, exist_ok=True)
        return OUTPUT / folder / (f"{self.name}-{part}".removesuffix("-") + suffix)

    def _write_csv(self, data: pd.DataFrame, part: str) -> Path:
        path = self.path("data", part, ".csv")
        data.to_csv(path, index=False, float_format="%.12g", lineterminator="\n")
        return path

    def _write_record(self) -> None:
        self.path("data", "", ".json").write_text(json.dumps(self.record, indent=1))


def show(value: Any) -> str:
    """Text as it is, and a float to three digits, with a power of ten where that reads better."""
    if not isinstance(value, float):
        return str(value)
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        text = f"{value:#.3g}" if abs(value) < 999.5 else f"{float(f'{value:.3g}'):.0f}"
        return text.removesuffix(".").replace("-", "−")
    return claims.powers_of_ten(f"{value:.2e}".replace(".00e", "e")).replace("inf", "∞")
