"""The book's figure style, and the kinds of plot that recur."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wpcore import Curve
from wpcore._checks import Array
from wpcore.companion import intervals
from wpcore.companion.intervals import Estimate
from wpcore.stepsize import Result

# A notice about the font cache, printed on import, would be taken for a notebook's warning.
logging.getLogger("matplotlib").setLevel(logging.ERROR)
import matplotlib as mpl  # noqa: E402
from matplotlib.axes import Axes  # noqa: E402
from matplotlib.axis import Axis  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.ticker import LogLocator, NullFormatter  # noqa: E402

Style = dict[str, Any]

mpl.rcParams.update(
    {
        "font.size": 11,
        "axes.titlesize": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.fontsize": 10,
        "legend.frameon": False,
        "legend.labelspacing": 0.3,
        "lines.linewidth": 1.4,
        "lines.markersize": 4.5,
        "savefig.dpi": 180,
    }
)

# The colours of Okabe and Ito. The markers tell the series apart in greyscale.
STYLES: dict[str, Style] = {
    name: {"color": colour, "marker": marker}
    for name, colour, marker in [
        ("Hebb", "#CC79A7", "v"),
        ("Perceptron", "#E69F00", "s"),
        ("AdaTron", "#009E73", "^"),
        ("WP", "#0072B2", "D"),
        ("AWP", "#D55E00", "o"),
        ("Optimal", "#000000", "*"),
        ("Fixed", "#666666", "s"),
        ("Sign-based", "#E69F00", "^"),
        ("Normalized", "#0072B2", "o"),
        ("Unnormalized", "#56B4E9", "D"),
        ("Adam", "#009E73", "v"),
        ("Hypergradient", "#CC79A7", "P"),
    ]
}
GUIDE: Style = {"color": "0.35", "linestyle": "--", "linewidth": 1}
TIME, ERROR = "time $t = m/N$", r"generalization error $\epsilon_g$"


def shades(labels: Collection[Any]) -> dict[Any, Style]:
    """Styles for an ordered family, from dark to light."""
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.85, len(labels)))
    return {
        label: {"color": colours[i], "marker": "osD^vP<>"[i % 8]} for i, label in enumerate(labels)
    }


def panels(rows: int = 1, height: float = 4.0, **options: Any) -> tuple[Figure, Any]:
    """Panels are stacked, and the figure is narrow, so that it can be read on a phone."""
    figure = Figure(figsize=(5.4, height), layout="constrained")
    return figure, figure.subplots(rows, **options)


def times(t_max: float, count: int = 21, first: float = 0.1) -> Array:
    """Times evenly spaced on a logarithmic axis."""
    return np.geomspace(min(first, t_max / 100), t_max, count)


def points(ax: Axes, x: ArrayLike, y: Estimate, style: Style, **options: Any) -> None:
    """Markers with their intervals. An infinite value is not drawn; an infinite bar runs off."""
    value = np.where(np.isfinite(y.value), y.value, np.nan)
    bars = np.abs(np.array([y.low, y.high]) - value)
    look = {"linestyle": "none", "elinewidth": 1, "capsize": 1.5, **style, **options}
    ax.errorbar(x, value, yerr=np.where(np.isinf(bars), 0, bars), **look)
    for at, start in np.column_stack([x, value])[np.isinf(bars[1])]:
        top = ax.get_xaxis_transform()
        line = {"arrowstyle": "->", "color": style["color"], "linewidth": 1, "shrinkA": 0}
        ax.annotate("", (at, 1), (at, start), xycoords=top, textcoords="data", arrowprops=line)


def slope(ax: Axes, t: tuple[float, float], y: float, power: float, label: str) -> None:
    """A labelled power law on logarithmic axes, from (t[0], y) to t[1]."""
    end = y * (t[1] / t[0]) ** power
    ax.plot(t, [y, end], **GUIDE)
    ax.annotate(label, (t[1], end), (3, 0), textcoords="offset points", va="center", fontsize=10)


def learning_curves(
    ax: Axes,
    theory: Mapping[str, Curve],
    runs: Mapping[str, Curve],
    styles: Mapping[str, Style] = STYLES,
    power: Mapping[str, float] | float = 0,
    of: str = "eps_g",
    average: Callable[[Array], Estimate] = intervals.mean,
) -> pd.DataFrame:
    """t^power times `of`: theory as lines, the runs' average as markers. Returns the data."""
    tables = []
    for name, curve in theory.items():
        p = power[name] if isinstance(power, Mapping) else power
        style, y = styles[name], getattr(curve, of) * curve.t**p
        ax.plot(curve.t, y, color=style["color"], label=None if name in runs else name)
        tables.append(table(curve.t, y, series=name, source="theory"))
        if name in runs:
            t = runs[name].t
            estimate = average(getattr(runs[name], of) * t**p)
            points(ax, t, estimate, style, label=name)
            tables.append(table(t, estimate, series=name, source="simulation"))
    ax.set(xscale="log", yscale="log", xlabel=TIME, ylabel=ERROR)
    return pd.concat(tables).rename(columns={"x": "t"})


def sweep(
    axes: Sequence[Axes], results: Mapping[str, Mapping[float, Result]], unit: str
) -> pd.DataFrame:
    """Median steps above the share of runs that succeed, from `results[method][log10(eta0)]`."""
    tables = []
    for name, row in results.items():
        eta0s = 10.0 ** np.array(list(row))
        steps = intervals.stack(intervals.median(result.steps) for result in row.values())
        reached = intervals.stack(intervals.share(result.steps < np.inf) for result in row.values())
        points(axes[0], eta0s, steps, STYLES[name], linestyle="-", label=name)
        points(axes[1], eta0s, reached, STYLES[name], linestyle="-")
        tables.append(table(eta0s, steps, method=name, quantity=f"median {unit}"))
        tables.append(table(eta0s, reached, method=name, quantity="share that succeed"))
    axes[0].set(xscale="log", yscale="log", ylabel=f"median {unit}")
    plain_ticks(axes[0].yaxis)
    axes[1].set(xscale="log", xlabel=r"initial step size $\eta_0$", ylabel="share that\nsucceed")
    return pd.concat(tables).rename(columns={"x": "eta0"})


def table(x: ArrayLike, y: ArrayLike | Estimate, **labels: Any) -> pd.DataFrame:
    """One series in long form, with its interval if it has one."""
    return pd.DataFrame(
        {**labels, "x": x, **(y._asdict() if isinstance(y, Estimate) else {"value": y})}
    )


def legend_above(figure: Figure, columns: int = 3) -> None:
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=columns, columnspacing=1.2)


def plain_ticks(axis: Axis) -> None:
    """Label a short logarithmic axis at 1, 2, 5, ... in plain numbers."""
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())
