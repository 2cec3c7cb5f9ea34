"""The claims, and how a measured number becomes a verdict."""

import math
from collections.abc import Collection, Mapping
from typing import Any, Literal

import yaml
from pydantic import BaseModel

from wpbook.sources import BOOK, Failure
from wpcore.companion.text import number

Records = Mapping[str, dict[str, Any]]

PAPERS = "Miyoshi", "Almeida"
MISPRINT = "misprint in the transcription"
OF_A_PAPER = "reproduced", "depends on the reading", "not reproduced", MISPRINT
OF_OURS = "holds", "holds in part", "does not hold"


class Claim(BaseModel, extra="forbid"):
    """A row of `book/claims.yml`. A reading `passes` if its measure lies in that range."""

    source: Literal["Miyoshi", "Almeida", "Ours"]
    place: str
    claim: str
    measure: str
    passes: tuple[float, float]
    #: If there are several readings: what the paper leaves open, and what their names mean.
    readings: str = ""
    #: A chapter, or one of its sections, as in `mlp#the-threshold-is-weak`.
    evidence: str
    #: Whether the readings are a text that we suspect, and its repair.
    misprint: bool = False

    def is_met_by(self, value: float) -> bool:
        return self.passes[0] <= value <= self.passes[1]

    def verdict(self, values: Collection[float]) -> str:
        passed = list(map(self.is_met_by, values))
        every, some, none = (OF_OURS if self.source == "Ours" else OF_A_PAPER)[:3]
        mixed = MISPRINT if self.misprint else some
        return every if all(passed) else mixed if any(passed) else none

    def criterion(self) -> str:
        low, high = self.passes
        least, most = number(low, "g"), number(high, "g")
        bounds = f"at least {least}" if math.isinf(high) else f"from {least} to {most}"
        bounds = f"at most {most}" if math.isinf(low) else bounds
        return f"{self.measure.removesuffix('.')}. To pass: {bounds}. {self.readings}".strip()


def load() -> dict[str, Claim]:
    rows = yaml.safe_load((BOOK / "claims.yml").read_bytes())
    return {key: Claim(**row) for key, row in rows.items()}


def judge(records: Records) -> dict[str, dict[str, Any]]:
    """Every claim that these notebooks measure, in order: its first reading, and its verdict.

    A claim with several readings also has them all, under `readings`.
    """
    claims, judged = load(), {}
    for name, record in records.items():
        for key, found in record["measurements"].items():
            if key not in claims:
                raise Failure(f"book/claims.yml has no row for {key}")
            verdict = claims[key].verdict([x["value"] for x in found.values()])
            judged[key] = {"notebook": name, **next(iter(found.values())), "verdict": verdict}
            judged[key] |= {"readings": found} if len(found) > 1 else {}
    return {key: judged[key] for key in claims if key in judged}


def readings(judged: dict[str, Any]) -> dict[str, Any]:
    """Those of a claim that `judge` gave, or of its published row. A lone one has no name."""
    return judged.get("readings", {"": judged})
