"""`--plot` and `--report`."""

import json

import cumetrics as cm
import pytest

from .running import EXAMPLE, EXAMPLE_LABEL, refusal, run, table

COMMAND = ("binary", EXAMPLE, EXAMPLE_LABEL, "--metrics roc_auc --score")


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_a_plot_is_written_beside_the_json(tmp_path, name, start):
    outcome = run(*COMMAND, "forest --json --plot", tmp_path / name)
    assert json.loads(outcome.out)["results"][0]["rows"] == 569
    assert (tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_page_names_its_inputs_as_text(tmp_path):
    path = table(tmp_path, "y,<i>,b,k 1,.9,.8,<u> 0,.1,.9,<u>", "<b>.csv")
    flags = "--label y --score <i>,b --by k --report"
    assert run("binary", path, flags, tmp_path / "out.html").status == 0
    page = (tmp_path / "out.html").read_text()
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in "biu")


def test_paths_are_checked_before_any_row_is_read(tmp_path):
    broken = table(tmp_path, "y,s 1,x", "f.html")
    (tmp_path / "link.png").symlink_to(broken)
    (tmp_path / "folder.png").mkdir()
    for flag, name, cause in [
        ("--report", "f.html", "is an input"),
        ("--plot", "link.png", "is an input"),
        ("--plot", "folder.png", "ordinary file"),
        ("--plot", "absent/a.png", "no folder"),
        ("--report", "data.csv", ".html"),
    ]:
        assert cause in refusal("binary", broken, "--label y --score s", flag, tmp_path / name)
    assert broken.read_text() == "y,s\n1,x\n"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(self, path):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(cm.Report, "save_plots", fail)
    (tmp_path / "a.png").write_text("old")
    assert run(*COMMAND, "forest --plot", tmp_path / "a.png").status == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "flags",
    [
        "binary --label a --prediction b",
        "multiclass --label a --prediction b",
        "multilabel --label a,b --prediction b,a",
        "regression --label a --score b",
    ],
)
def test_every_task_has_figures_and_a_page(tmp_path, flags):
    plot, page = tmp_path / "a.svg", tmp_path / "a.html"
    outcome = run(flags, table(tmp_path, "a,b 1,1 0,1 0,0"), "--plot", plot, "--report", page)
    assert (outcome.status, outcome.err) == (0, "")
    assert "<svg" in plot.read_text() and "f.csv" in page.read_text()
