"""Saving a reader's own figure, under their own settings."""

import re

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from wpcore.companion import files
from wpcore.companion.results import rows


@pytest.mark.parametrize("layout", ["constrained", "tight", None])
@pytest.mark.parametrize(
    "own", [{}, {"figure.autolayout": True}, {"figure.constrained_layout.use": True}]
)
def test_the_note_goes_under_any_figure_and_leaves_it_alone(layout, own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mpl.rc_context(own | {"savefig.dpi": 100}):
        figure = Figure(figsize=(4, 3), layout=layout)
        ax = figure.subplots()
        figure.colorbar(ax.imshow(np.eye(3)))
        engine = figure.get_layout_engine()
        files.figure(figure, [rows("x", {"N": 3}, x=[1, 2])], "own", "A title")
        assert figure.get_layout_engine() is engine and not figure.texts
    figure.set_layout_engine("none")  # an engine would refine its layout
    figure.savefig("alone.png", dpi=100)

    saved, alone = imread("_output/figures/own.png"), imread("alone.png")
    assert alone.shape[:2] == (300, 400)
    assert abs(saved[:300] - alone).mean() < 0.01  # text may move by a pixel
    assert saved[300:].min() < 0.5 and (saved[-1] == 1).all()  # the note has ink, and is not cut
    pdf = (tmp_path / "_output/figures/own.pdf").read_bytes()
    page = [float(x) for x in re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", pdf).groups()]
    assert np.array(page) / 72 == pytest.approx([4, len(saved) / 100], abs=0.011)
