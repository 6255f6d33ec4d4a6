"""Names stay text in plots, in pages and in the terminal."""

import io
import warnings

import cumetrics as cm
import numpy as np
import pytest
from cumetrics._plots.fonts import _family_with

from .reading import HOSTILE, LABELS, SCORES, Page, legend, ticks


def rendered(ax):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ax.figure.savefig(io.BytesIO(), format="raw", dpi=30)
    return ax


def test_a_legend_shows_names_as_they_are(ax):
    names = ["_under", "$\\bad{$", "a\x1b[2J\n"]
    cm.compare("binary", LABELS, dict.fromkeys(names, SCORES)).plot("threshold", ax)
    assert legend(rendered(ax)) == ["_under", "$\\bad{$", "a\\x1b[2J\\n"]


@pytest.mark.parametrize("kind", ["confusion", "forest"])
def test_ticks_and_titles_show_names_as_they_are(ax, kind):
    names = ["$\\bad{$", "a" * 50 + "z"]
    report = cm.multiclass(names * 2, names * 2, metrics=["tp"], by=np.repeat(names, 2))
    shown = ticks(rendered(report.plot(kind, ax)).yaxis)
    assert shown[-2:] == ["$\\bad{$", "a" * 14 + "…" + "a" * 12 + "z"]


@pytest.mark.heavy
def test_chinese_names_find_an_installed_font(ax):
    if _family_with("猫") is None:
        pytest.skip("no font has Chinese characters")
    report = cm.multiclass(["猫", "狗"], ["猫", "狗"])
    assert set(ticks(rendered(report.plot("confusion", ax)).xaxis)) == {"猫", "狗"}


def test_characters_without_a_font_warn_in_a_file_but_not_in_a_page(tmp_path, monkeypatch):
    monkeypatch.setattr("cumetrics._plots.fonts._family_with", lambda character: None)
    report = cm.multiclass(["猫", "狗"], ["猫", "狗"])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert "猫" in Page(report.to_html()).figures["confusion plot"]
        assert not caught
        report.save_plots(tmp_path / "a.png")
    assert {str(each.message)[:17] for each in caught} == {"no installed font"}


@pytest.mark.parametrize("method", ["to_html", "_repr_html_"])
def test_names_add_no_markup_to_a_page(method):
    def page(names):
        labels = names * len(names)
        models = dict.fromkeys(names[:2], labels)
        metrics = ["tp", "recall_macro"]
        both = cm.compare("multiclass", labels, models, metrics=metrics, by=sorted(labels))
        options = {"title": names[0], "inputs": {names[1]: names[2]}} if method == "to_html" else {}
        return Page(getattr(both, method)(**options))

    hostile, plain = page(HOSTILE), page(list("abcdef"))
    assert [tag for tag, _ in hostile.tags] == [tag for tag, _ in plain.tags]
    assert {row[0] for row in hostile.rows} >= {*HOSTILE, *(f"tp[{name}]" for name in HOSTILE)}


def test_the_terminal_obeys_no_name_even_inside_a_reason():
    names = ["a\x1b[2J", "b\r\x9b\u202e", "c\n"]
    with pytest.warns(cm.UndefinedMetricWarning):
        both = cm.compare(
            "multiclass",
            names[:2],
            dict.fromkeys(names, names[:2]),
            classes=names,
            metrics=["recall", "recall_macro"],
            by=names[:2],
        )
    assert all(line.isprintable() for line in str(both).split("\n"))
    assert "recall[b\\r\\x9b\\u202e]" in str(both)


def test_wide_and_combining_characters_align_in_the_terminal():
    names = ["北京", "e\u0301", "กั", "abc"]
    report = cm.regression([1] * 4, [2] * 4, metrics=["mae"], by=names)
    assert set(str(report).splitlines()[-5:]) == {
        "slice  rows  metric   value",
        "北京      1  mae     1.0000",
        "e\u0301         1  mae     1.0000",
        "กั         1  mae     1.0000",
        "abc       1  mae     1.0000",
    }
