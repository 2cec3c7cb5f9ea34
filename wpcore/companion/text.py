"""Numbers as they are written in sentences and tables."""

import math
import re
from numbers import Integral
from typing import Any

__all__ = ["Written", "interval", "number", "plus_minus"]

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Written(str):
    """A number as text. It remembers its `source`, which files save and `verify` compares."""

    source: Any

    @classmethod
    def of(cls, source: Any, text: str) -> "Written":
        written = cls(text)
        written.source = source
        return written


def number(x: Any, spec: str = "") -> str:
    """A number, or an estimate's value, in a format such as ".1%". The default is three digits."""
    if isinstance(x, str):
        return x
    source, x = x, getattr(x, "value", x)
    if spec or isinstance(x, Integral):
        text = format(x, f"z{spec}" if spec.startswith(".") else spec)  # z: no "-0.0"
    elif x == 0:
        text = "0"
    elif 1e-3 <= abs(x) < 1e5:
        text = f"{x:#.3g}" if abs(x) < 999.5 else f"{float(f'{x:.3g}'):.0f}"
    else:
        is_round = math.isfinite(x) and math.isclose(x, float(f"{x:.0e}"))
        text = f"{x:.0e}" if is_round else f"{x:.2e}"
    text = re.sub(r"e([-+]\d+)", lambda m: f" × 10{str(int(m[1])).translate(RAISED)}", text)
    text = re.sub(r"(?<![\d.])1 × ", "", text.removesuffix("."))
    text = re.sub("nan%?", "undefined", text).replace("inf", "∞")
    return Written.of(source, text.replace("-", "−").replace(" ", "\xa0"))


def interval(estimate: Any, spec: str = ".0f") -> str:
    """An estimate with its interval, if it has one: "36% (34–37)". No line breaks inside it."""
    if not estimate.low < math.inf:
        return number(estimate, spec)
    low, high = (number(x, spec).removesuffix("%") for x in (estimate.low, estimate.high))
    dash = "\xa0to\xa0" if estimate.low < 0 else "–\N{WORD JOINER}"
    return Written.of(estimate, f"{number(estimate, spec)} ({low}{dash}{high})")


def plus_minus(estimate: Any, spec: str = ".2f") -> str:
    """An estimate as "−0.95 ± 0.04", or as `interval` writes it if its two sides differ."""
    below, above = (
        float(estimate.value) - float(estimate.low),
        float(estimate.high) - float(estimate.value),
    )
    if not (math.isfinite(above) and math.isclose(below, above, rel_tol=1e-6)):
        return interval(estimate, spec)
    return Written.of(estimate, f"{number(estimate, spec)}\xa0±\xa0{number(above, spec)}")


def with_error(value: float, error: float, like: tuple[float, float] | None = None) -> str:
    """A value to the digits that its error supports, and at most five.

    With `like`, another value and its error choose the digits, so that the two can be compared.
    """
    # The book stores nine digits. Beyond them, noise would decide which way 0.0185 is rounded.
    value, error, size, spread = (
        float(f"{x:.9g}") for x in (value, error, *(like or (value, error)))
    )
    if not (math.isfinite(size) and 0 < spread < math.inf):
        specs = ".3g", ".1g"
    elif max(abs(size), spread) < 1e-4 or spread < 1e-4 * abs(size):
        specs = ".5g" if spread < 1e-4 * abs(size) else ".2g", ".0e"
    else:
        specs = (f".{max(0, -math.floor(math.log10(spread * 1.001 / 3)))}f",) * 2
    return f"{number(value, specs[0])}\xa0±\xa0{number(error, specs[1])}"
