"""Saving plots, and leaving the user's matplotlib alone."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import cumetrics as cm
import matplotlib as mpl
import pytest

from .reading import LABELS, SCORES


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_suffix_picks_the_format(tmp_path, name, start):
    cm.from_confusion([[3, 1], [2, 4]]).save_plots(str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)


def test_one_figure_has_every_kind_that_can_be_drawn(tmp_path):
    with mpl.rc_context({"svg.fonttype": "none"}):
        cm.compare("binary", LABELS, {"a": SCORES, "b": LABELS}).save_plots(tmp_path / "a.svg")
    texts = {text.text for text in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")}
    assert texts >= {"ROC curve", "Precision-recall curve", "DET curve", "Calibration"}
    assert texts >= {"F1 against the threshold", "roc_auc by model", "Confusion matrix: b"}
    assert "Residuals" not in texts


def test_a_refusal_writes_no_file(tmp_path):
    with pytest.raises(cm.InputError, match=r"\.png, \.svg or \.pdf"):
        cm.binary(LABELS, SCORES).save_plots(tmp_path / "a.gif")
    with pytest.raises(cm.InputError, match="sketch=True"):
        cm.regression(LABELS, SCORES, metrics=["mae"]).save_plots(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore::cumetrics.UndefinedMetricWarning")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "result",
    [
        lambda: cm.binary([1, 0], [float("inf"), float("-inf")], threshold=float("inf")),
        lambda: cm.binary([1, 0], [0, 1]),
        lambda: cm.binary([1, 0], [1.7e308, -1.7e308]),
        lambda: cm.regression([1.7e308, -1.7e308], [-1.7e308, 0], by=[0, 1]),
        lambda: cm.regression([3], [3]),
        lambda: cm.multiclass([0, 0], [0, 1]),
    ],
)
def test_degenerate_results_are_drawn_quietly(tmp_path, result):
    result().save_plots(tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").findall(".//{*}g[@id='axes_1']")


SESSION = """
import sys, cumetrics as cm
report = cm.regression([1, 2], [1, 3])
str(report)
assert not {"matplotlib", "jinja2", "wcwidth"} & set(sys.modules)
report._repr_html_()
assert "matplotlib" not in sys.modules

import matplotlib
matplotlib.rcParams["lines.linewidth"] = 9
before = dict(matplotlib.rcParams)
report.save_plots("a.png")
report.to_html()
assert dict(matplotlib.rcParams) == before and "matplotlib.pyplot" not in sys.modules

matplotlib.use("svg")
ax = report.plot("residuals")
assert matplotlib.pyplot.gca() is ax and matplotlib.get_backend() == "svg"
"""


def test_libraries_load_when_used_and_keep_their_settings(tmp_path):
    environment = os.environ | {"MPLBACKEND": "tkagg", "DISPLAY": ""}
    subprocess.run([sys.executable, "-c", SESSION], cwd=tmp_path, env=environment, check=True)
