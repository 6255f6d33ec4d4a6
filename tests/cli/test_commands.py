"""Flags, output and messages."""

import csv
import re
import shlex
from pathlib import Path
from typing import Any

import cumetrics as cm
import numpy as np
import pytest
from cumetrics.cli import main
from cumetrics.cli.arguments import parse_arguments

from .running import EXAMPLE, EXAMPLE_LABEL, document, refusal, run, table, values

COLUMNS = "--label y --score s"


def test_tables_are_those_of_the_library() -> None:
    with EXAMPLE.open() as file:
        rows = list(csv.DictReader(file))
    y = np.array([row["diagnosis"] for row in rows])
    models = {name: np.array([float(row[name]) for row in rows]) for name in ("logistic", "forest")}
    report = cm.binary(y, models["forest"], positive="malignant")
    both = cm.compare("binary", y, models, positive="malignant", ci=cm.Bootstrap(200))
    assert run("binary", EXAMPLE, EXAMPLE_LABEL, "--score forest") == (0, f"{report}\n", "")
    compared = run(
        "binary --score logistic --score forest", EXAMPLE, EXAMPLE_LABEL, "--bootstrap 200"
    )
    assert compared == (0, f"{both}\n", "")


def test_the_shape_of_the_json() -> None:
    found = document(
        "binary", EXAMPLE, EXAMPLE_LABEL, "--score logistic,forest --delong --backend cpu"
    )
    assert list(found) == ["results", "differences", "settings"]
    assert found["settings"]["backend"] == "cpu"
    assert {"model": "logistic", "slice": {}, "rows": 569}.items() <= found["results"][0].items()
    assert {"value", "low", "high"} <= found["results"][0]["metrics"]["roc_auc"].keys()
    keys = {"a", "b", "slice", "metric", "value", "low", "high", "p_value"}
    assert keys <= found["differences"][0].keys()
    assert document("binary", EXAMPLE, EXAMPLE_LABEL, "--score forest")["differences"] == []


def test_undefined_and_infinite_values_have_reasons(tmp_path: Path) -> None:
    command = ("binary", table(tmp_path, "y,s 1,0 1,0.9"), COLUMNS, "--metrics roc_auc,log_loss")
    printed = run(*command)
    assert printed.err == ""
    for metric in document(*command)["results"][0]["metrics"].values():
        assert metric["value"] is None
        assert metric["reason"] in printed.out


def test_an_infinite_threshold_has_a_reason(tmp_path: Path) -> None:
    found = document("binary", table(tmp_path, "y,s 0,2 1,1"), COLUMNS, "--metrics tpr_at_fpr@0.1")
    (metric,) = found["results"][0]["metrics"].values()
    assert (metric["threshold"], metric["threshold_reason"]) == (None, "threshold is inf")


def test_weights_logits_and_several_files(tmp_path: Path) -> None:
    first, second = table(tmp_path, "y,s,w 1,2,3 0,1,1", "a"), table(tmp_path, "w,y,s 2,1,-1", "b")
    found = values(
        "binary", first, COLUMNS, second, "--weights w --logits --metrics tp,fp --metrics fn"
    )
    assert found == {"tp": 3, "fp": 1, "fn": 2}


def test_wide_integer_scores_and_threshold(tmp_path: Path) -> None:
    path = table(tmp_path, "y,s " + " ".join(f"{i // 2},{2**60 + i}" for i in range(4)))
    found = values("binary", path, COLUMNS, f"--threshold {2**60 + 2}")
    assert (found["roc_auc"], found["accuracy"]) == (1, 1)


def test_a_negative_threshold_in_any_notation(tmp_path: Path) -> None:
    path = table(tmp_path, "y,s 1,0 0,-1")
    assert values("binary", path, COLUMNS, "--threshold -1e-3")["accuracy"] == 1


@pytest.mark.parametrize("prefix", ["", "patient"])
def test_interval_flags_reach_the_library(tmp_path: Path, prefix: str) -> None:
    y, s = np.random.default_rng(0).normal(size=(2, 300))
    ids: Any = np.arange(300) * 7 % 60 + 100
    ids = np.array([f"{prefix}{i}" for i in ids]) if prefix else ids
    path = table(
        tmp_path, "y,s,c " + " ".join(f"{a},{b},{c}" for a, b, c in zip(y, s, ids, strict=True))
    )
    flags = "--bootstrap 300 --level 0.9 --method basic --resampling poisson --cluster c --seed 5"
    ci = cm.Bootstrap(300, level=0.9, method="basic", resampling="poisson", cluster=ids, seed=5)
    rmse = document("regression", path, COLUMNS, flags, "--threads 1")["results"][0]["metrics"][
        "rmse"
    ]
    assert (rmse["low"], rmse["high"]) == cm.regression(y, s, metrics=["rmse"], ci=ci).interval(
        "rmse"
    )


@pytest.mark.parametrize(
    ("command", "rows", "words"),
    [
        (
            "binary",
            "1,.5,1  0,,1 1,NA,1",
            ['line 4, column "s", value ""', " 2 ", "--missing drop"],
        ),
        ("binary --score w", "1,.5,1 0,.2,", ['line 3, column "w", value ""']),
        ("binary --weights w", "1,.5,1 0,.2,-3", ['line 3, column "w", value "-3"', "negative"]),
        ("binary --bootstrap 9 --cluster w", "1,.5,a 0,.2,", ['line 3, column "w", value ""']),
        ("binary --metrics f1", "1,5,1 0,2,1", ["--threshold"]),
        ("binary --metrics brier", "1,5,1 0,2,1", ["--logits"]),
        ("binary --metrics roc_ac", "1,5,1 0,2,1", ["roc_ac", "roc_auc"]),
        ("regression", "1,2,1 inf,2,1", ['line 3, column "y", value "inf"', "infinite"]),
        ("regression", "1,2,1 2,nan,1", ['line 3, column "s", value "nan"']),
    ],
)
def test_errors_speak_of_lines_and_flags(
    tmp_path: Path, command: str, rows: str, words: list[str]
) -> None:
    message = refusal(command, table(tmp_path, f"y,s,w {rows}"), COLUMNS)
    assert [word for word in words if word not in message] == [], message
    assert not re.search(r"y_true|y_score|y_pred|\w=|row \d", message), message


def test_an_error_names_the_right_file(tmp_path: Path) -> None:
    first, second = table(tmp_path, "0.5 0.7", "a"), table(tmp_path, "0.1 nan", "b")
    assert "b, line 2, column 1" in refusal("binary --positives", first, "--negatives", second)


def test_names_stay_text(tmp_path: Path) -> None:
    names = ["[bold]\x1b[2Jy_true", "a,b';--"]
    path = table(tmp_path, f'y,{names[0]},"{names[1]}" 1,.9,.8 0,.1,.2')
    command = ("binary", path, "--label y", ["--score", f'{names[0]},"{names[1]}"'])
    assert [result["model"] for result in document(*command)["results"]] == names
    for shown in (run(*command).out, refusal("binary", path, COLUMNS)):
        assert "\x1b" not in shown and "[bold]" in shown and "y_true" in shown and names[1] in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "COMMAND"),
        ("ternary", "invalid choice"),
        ("binary --label y --score s", "name a file"),
        ("binary f --bootstrap 0", "--bootstrap"),
        ("binary f --bootstrap 9 --level 95", "write 0.95"),
        ("binary f --bootstrap 9 --delong", "cannot be used together"),
        ("binary f --cluster c", "--cluster needs --bootstrap"),
        ("binary f --level 0.9", "--level needs"),
        ("binary f --threshold nan", "not a number"),
        ("binary f --score s --prediction p", "cannot be used together"),
        ("binary f --score s,s", "given twice"),
        ("binary f --score s,", "a name is missing"),
        ("binary f --encoding klingon", "not a known encoding"),
        ("binary --positives f", "--positives needs --negatives"),
        ("binary f --positives f --negatives f", "either"),
        ("binary f --key id", "--key needs --labels"),
        ("binary - --labels -", "only once"),
        ("binary f --plot f.gif", ".png, .svg or .pdf"),
        ("regression f --delong", "unrecognized"),
    ],
)
def test_bad_usage(flags: str, message: str) -> None:
    assert message in refusal(flags)


def test_cuda_without_a_gpu_says_why() -> None:
    if cm.info()["gpu"]:
        pytest.skip("there is a GPU")
    outcome = run("binary", EXAMPLE, EXAMPLE_LABEL, "--score forest --backend cuda")
    assert (outcome.status, outcome.out) == (1, "")
    assert cm.info()["gpu_problem"] in outcome.err


def test_info() -> None:
    assert document("info") == cm.info()
    assert cm.info()["instruction_set"] in run("info").out


def test_metrics() -> None:
    names = [metric.name for metric in cm.catalog()]
    assert [metric["name"] for metric in document("metrics")] == names
    assert re.findall(r"(?m)^[* ] (\w+)", run("metrics").out) == names
    assert "roc_auc" not in run("metrics regression").out
    assert "f1_macro" in run("metrics multiclass").out


@pytest.mark.parametrize(
    "command", ["", "binary", "multiclass", "multilabel", "regression", "info", "metrics"]
)
def test_help_has_valid_examples(command: str, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    examples = capsys.readouterr().out.partition("examples:")[2].strip().splitlines()
    assert examples
    for example in examples:
        parse_arguments(shlex.split(example)[1:])


def test_reasons_name_the_columns(tmp_path):
    path = table(tmp_path, "price,a,b,shop 0,1,5,x 2,3,5,x 4,4,5,y 4,6,5,y")
    flags = "--label price --score a,b --by shop --metrics mape,r2,pearson"
    results = document("regression", path, flags)["results"]
    assert {metric.get("reason") for each in results for metric in each["metrics"].values()} == {
        None,
        'column "price" has a zero',
        'column "price" is constant',
        'column "b" is constant',
    }
    assert not re.search("y_true|y_pred", run("regression", path, flags).out)
