"""A curve that its rule does not fully describe."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wpcore import Curve, solve


@dataclass(frozen=True, eq=False)
class Variant(Curve):
    """`changes` says how the rule was altered, and goes into labels and saved files."""

    changes: dict[str, Any] = field(default_factory=dict)
    #: The theory for the rule's own constants, called as `solve` is.
    theory: Callable[..., Curve] = solve
