"""`--by` and `--group`."""

from pathlib import Path

import pytest

from .running import document, refusal, run, table, values

ROWS = "1,.9,.2,NA 0,.1,.8,NA 1,.3,.7,US 0,.6,.4,US"


@pytest.mark.parametrize(
    "command",
    [
        "binary --label y --score a",
        "multiclass --label y --score b,a --classes 0,1",
        "multilabel --label y --score a",
        "regression --label y --score a",
    ],
)
def test_a_slice_is_its_rows_alone_and_na_is_one(tmp_path: Path, command: str) -> None:
    path = table(tmp_path, f"y,a,b,country {ROWS.replace(',.2,', ',.1,').replace('.8', '.9')}")
    whole, first, second = document(command, path, "--by country")["results"]
    assert [each["slice"] for each in (whole, first, second)] == [
        {},
        {"country": "NA"},
        {"country": "US"},
    ]
    assert whole["metrics"] == document(command, path)["results"][0]["metrics"]
    alone = table(tmp_path, "y,a,b 1,.3,.7 0,.6,.4", "us.csv")
    found = {name: metric["value"] for name, metric in second["metrics"].items()}
    assert found == pytest.approx(values(command, alone), rel=1e-12)
    assert "country=NA" in run(command, path, "--by country").out
    assert "low" in str(document(command, path, "--by country --bootstrap 50")["results"][2])


def test_models_are_compared_in_each_slice(tmp_path: Path) -> None:
    path = table(tmp_path, "y,a,b,k" + f" {ROWS}" * 3)
    found = document("binary", path, "--label y --score a,b --by k --metrics roc_auc --delong")
    assert [(each["model"], each["slice"]) for each in found["results"][:3]] == [
        ("a", {}),
        ("b", {}),
        ("a", {"k": "NA"}),
    ]
    assert [(each["slice"], each["value"]) for each in found["differences"]] == [
        ({}, 0.5),
        ({"k": "NA"}, 1),
        ({"k": "US"}, -1),
    ]


def test_slices_are_text_in_natural_order(tmp_path: Path) -> None:
    path = table(tmp_path, "y,p,k 1,1,10 2,1,9 3,1,09 4,1,x")
    found = document("regression", path, "--label y --score p --by k --metrics mae")["results"]
    assert [each["slice"]["k"] for each in found[1:]] == ["09", "9", "10", "x"]
    assert [each["metrics"]["mae"]["value"] for each in found[1:]] == [2, 1, 0, 3]


def test_an_empty_key_is_missing(tmp_path: Path) -> None:
    path = table(tmp_path, "y,p,j,k,m 1,1,NA,a,a 2,1,NA,,a")
    command = ["regression", path, "--label y --score p --by j,k,m"]
    assert 'line 3, column "k"' in refusal(*command)
    whole, part = document(*command, "--missing drop")["results"]
    assert (whole["dropped"], part["slice"]) == (1, {"j": "NA", "k": "a", "m": "a"})


def test_one_class_groups_are_left_out(tmp_path: Path) -> None:
    path = table(tmp_path, "y,s,user 1,.9,A 0,.1,A 0,.3,B 0,.95,B")
    (result,) = document("binary", path, "--label y --score s --group user")["results"]
    metric = result["metrics"]["group_auc"]
    assert (metric["value"], metric["left_out"]) == (1, 1)
    assert "--group" in refusal("binary", path, "--label y --score s --metrics group_auc")
    assert "2 clusters" in run("binary", path, "--label y --score s --group user --bootstrap 9").out


def test_a_missing_group_names_its_line(tmp_path: Path) -> None:
    path = table(tmp_path, "y,s,user 1,.9,7 0,.1,")
    assert 'line 3, column "user"' in refusal("binary", path, "--label y --score s --group user")


def test_slices_that_look_alike_are_pointed_out(tmp_path: Path) -> None:
    outcome = run(
        "regression", table(tmp_path, "y,p,k 1,1,US 2,1,us"), "--label y --score p --by k"
    )
    assert '"us" and "US" in column "k" are taken as different slices' in outcome.err
