"""The report of `wpcore verify`, as a page that holds its own pictures and needs no script."""

from base64 import b64encode
from pathlib import Path

import jinja2
from docutils.utils.math.latex2mathml import tex2mathml
from markupsafe import Markup

from wpbook import claims, excerpts, parameters, sentences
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
    pages.globals |= {"say": sentences, "book": excerpts}
    pages.globals |= {"OF_A_PAPER": claims.OF_A_PAPER, "OF_OURS": claims.OF_OURS}
    return pages.get_template("report.html").render(report, report=report)


def with_code(text: str) -> Markup:
    """Safe for any text, such as an error's, in which a dollar means nothing."""
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(x) if i % 2 else x for i, x in parts)


def with_maths(text: str) -> Markup:
    parts = enumerate(text.split("$"))
    return Markup().join(Markup(tex2mathml(x)) if i % 2 else with_code(x) for i, x in parts)
