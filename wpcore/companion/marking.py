"""Telling a student whether an answer on a worksheet is right, without showing the right one."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

from wpcore._base.errors import Failure

RIGHT, CLOSE = 0.02, 0.1  # relative gaps


def key_of(answers: Mapping[str, float | str]) -> str:
    """The answers in a form that the eye cannot read. Like the solutions, it is no secret."""
    return b64encode(json.dumps(answers).encode()).decode()


def mark(*, key: str, **given: Any) -> None:
    """Say which of the `given` answers are right. A number is right if it is within 2%.

    A worksheet supplies the `key`, and has ``...`` for each answer that is still to be given.
    """
    right = json.loads(b64decode(key))
    if unknown := given.keys() - right.keys():
        raise Failure(f"this exercise asks for {', '.join(right)}, and not {', '.join(unknown)}")
    for name, answer in right.items():
        print(f"{name}: {_verdict(given.get(name, ...), answer)}")


def _verdict(given: Any, right: float | str) -> str:
    if given is ...:
        return "not answered yet."
    if isinstance(right, str):
        if not isinstance(given, str):
            return "give one of the words offered, in quotation marks."
        if given.strip().casefold() == right.casefold():
            return "right."
        return "not yet, or not spelt as one of the words offered."
    try:
        gap = abs(np.asarray(given, float).item() - right)
    except (TypeError, ValueError):
        return "give one number, such as 0.25 or 3e-4."
    if gap <= RIGHT * abs(right):
        return "right."
    return "close. Check it, and keep three digits." if gap <= CLOSE * abs(right) else "not yet."
