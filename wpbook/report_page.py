"""The report of `wpcore verify`, as a page that holds its own pictures and needs no script."""

import re
from base64 import b64encode
from pathlib import Path

import jinja2
from docutils.utils.math.latex2mathml import tex2mathml
from markupsafe import Markup

from wpbook import claim_words, claims, excerpts, parameters, sentences
from wpbook.sentences import Report


def as_page(report: Report, figures: Path) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("wpbook", "."), autoescape=True, trim_blocks=True
    )
    pages.filters |= {
        "code": with_code,
        "maths": with_maths,
        "picture": lambda x: b64encode((figures / f"{x}.png").read_bytes()).decode(),
        "settings": parameters.as_settings,
    }
    pages.globals |= {"say": sentences, "claim_words": claim_words, "book": excerpts}
    pages.globals |= {"OF_A_PAPER": claims.OF_A_PAPER, "OF_OURS": claims.OF_OURS}
    return pages.get_template("report.html").render(report, report=report)


def with_code(text: str) -> Markup:
    """Safe for any text, such as an error's, in which a dollar means nothing."""
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(x) if i % 2 else x for i, x in parts)


def with_maths(text: str) -> Markup:
    """A formula and the punctuation after it stay on one line."""

    def formula(part: str) -> Markup:
        _, tex, after = part.split("$")
        return Markup('<span class="formula">{}{}</span>').format(Markup(tex2mathml(tex)), after)

    parts = enumerate(re.split(r"(\$[^$]+\$[.,;:)]*)", text))
    return Markup().join(formula(x) if i % 2 else with_code(x) for i, x in parts)
