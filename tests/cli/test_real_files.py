"""Published prediction files, against values that other software computed."""

import json
from pathlib import Path
from typing import Any

import pytest

from .running import document, refusal, run, values

RANKING = {
    "roc_auc": "roc_auc",
    "average_precision": "average_precision",
    "eer": "eer_interpolated",
    "min_dcf@0.01": "min_dcf_p01",
    "min_dcf@0.05": "min_dcf_p05",
    "tpr_at_fpr@0.01": "tpr_at_fpr_le_01",
}
AT_THRESHOLD = {n: n for n in ("tp", "fp", "tn", "fn", "precision", "recall", "f1", "mcc")} | {
    "fbeta@2": "f2"
}
ASAH = "--label outcome --positive Poor"
MARKERS = ["s100b", "ndka", "wfns"]


def expected(folder: Path, name: str) -> Any:
    return json.loads((folder / "expected.json").read_text())["files"][name]["expected"]


def check(command: list[str | Path], names: dict[str, str], right: dict[str, Any]) -> None:
    found = values(*command, "--metrics", ",".join(names))
    assert found == pytest.approx({n: right[key] for n, key in names.items()}, rel=1e-12, abs=1e-12)


@pytest.fixture
def proc(shared_data: Path) -> Any:
    return json.loads((shared_data / "asah_expected.json").read_text())


def test_asah_delong(shared_data: Path, proc: Any) -> None:
    found = document("binary", shared_data / "asah.csv", ASAH, "--score s100b,ndka,wfns --delong")
    assert [(each["model"], each["rows"]) for each in found["results"]] == [
        (m, 113) for m in MARKERS
    ]
    for result in found["results"]:
        auc, right = result["metrics"]["roc_auc"], proc[result["model"]]
        assert [auc["value"], auc["standard_error"] ** 2, auc["low"], auc["high"]] == pytest.approx(
            [right["auc"], right["delong_var"], *right["delong_ci95"]], abs=1e-10
        )
    pairs = {f"{d['a']}_vs_{d['b']}": d for d in found["differences"] if d["metric"] == "roc_auc"}
    assert pairs.keys() == proc["paired_delong"].keys()
    for name, right in proc["paired_delong"].items():
        assert [pairs[name][key] for key in ("p_value", "low", "high")] == pytest.approx(
            [right["p"], *right["diff_ci95"]], abs=1e-10
        )


@pytest.mark.parametrize("marker", MARKERS)
def test_asah_operating_points(shared_data: Path, proc: Any, marker: str) -> None:
    command: list[str | Path] = ["binary", shared_data / "asah.csv", ASAH, "--score", marker]
    right, (best,) = proc[marker], proc[marker]["youden"]
    names = {
        "partial_auc@0.1": "spec_1_to_0.9",
        "partial_auc@0.2": "spec_1_to_0.8",
        "partial_auc_standardized@0.1": "spec_1_to_0.9_mcclish",
        "tpr_at_fpr_interpolated@0.05": "sens_at_spec_0.95_interpolated",
    }
    check(command, names, right | right["partial_auc"])
    youden = document(*command, "--metrics youden")["results"][0]["metrics"]["youden"]
    assert youden["threshold"] == best["threshold_ge"]
    (result,) = document(*command, f"--threshold {best['threshold_ge']}")["results"]
    assert result["confusion_matrix"] == [[best["tn"], best["fp"]], [best["fn"], best["tp"]]]


@pytest.mark.parametrize("marker", MARKERS)
def test_asah_bootstrap(shared_data: Path, proc: Any, marker: str) -> None:
    flags = f"--score {marker} --metrics roc_auc --bootstrap 10000 --stratified --method percentile"
    (result,) = document("binary", shared_data / "asah.csv", ASAH, flags)["results"]
    auc, right = result["metrics"]["roc_auc"], proc[marker]["bootstrap_auc"]
    # Four standard errors of the difference between two runs' limits.
    assert [auc["low"], auc["high"]] == pytest.approx([right["lo"], right["hi"]], abs=0.009)


def test_boston(shared_data: Path) -> None:
    names = {name: name for name in ("r2", "mae", "mse", "rmse", "median_ae", "max_error")}
    path = shared_data / "boston_ols.csv"
    check(
        ["regression", path, "--label medv --score ols_pred"],
        names,
        expected(shared_data, path.name),
    )


def test_mljar(shared_data: Path) -> None:
    path = shared_data / "mljar_income_xgb.csv"
    command: list[str | Path] = ["binary", path, "--label target --score prediction"]
    right = expected(shared_data, path.name)
    check(command, RANKING | {"log_loss": "log_loss", "brier": "brier"}, right)
    check(command, AT_THRESHOLD, right["at_threshold"])
    check([*command, "--threshold 0.382176"], AT_THRESHOLD, right["at_published_threshold"])


def test_bob(shared_data: Path) -> None:
    path = shared_data / "bob_dev1.txt"
    command: list[str | Path] = ["binary", path, "--label 1 --score 2"]
    message = refusal(*command)
    assert 'bob_dev1.txt, line 26, column 2, value "nan"' in message
    assert " 54 " in message and "--missing drop" in message

    command.append("--missing drop")
    right = expected(shared_data, path.name)["after_dropping_nan"]
    check(command, RANKING, right)
    check([*command, "--threshold 0"], AT_THRESHOLD, right["at_threshold"])
    (result,) = document(*command)["results"]
    assert (result["rows"], result["dropped"]) == (946, 54)


def test_pyeer(shared_data: Path) -> None:
    genuine, impostor = shared_data / "pyeer_genuine.txt", shared_data / "pyeer_impostor.txt"
    command: list[str | Path] = ["binary --positives", genuine, "--negatives", impostor]
    check(command, RANKING, expected(shared_data, genuine.name))
    assert document(*command)["results"][0]["rows"] == 3799


@pytest.mark.parametrize(
    ("task", "name", "metric"),
    [
        ("binary", "mljar_income_xgb.csv", "roc_auc"),
        ("multiclass", "snacks_multiclass.csv", "accuracy"),
    ],
)
def test_columns_that_need_no_flags(shared_data: Path, task: str, name: str, metric: str) -> None:
    (result,) = json.loads(run(task, shared_data / name, "--json").out)["results"]
    assert result["metrics"][metric]["value"] == pytest.approx(expected(shared_data, name)[metric])


def test_hashes_in_text_lose_no_row(shared_data: Path) -> None:
    path = shared_data / "bsep_long_format.csv"
    (result,) = document("binary", path, "--label BSEP --prediction BSEP_pred")["results"]
    assert result["rows"] == expected(shared_data, path.name)["rows"]


def test_snacks(shared_data: Path) -> None:
    right = expected(shared_data, "snacks_multiclass.csv")
    path = shared_data / "snacks_multiclass.csv"
    command = ["multiclass", path, "--label true_label --prediction pred_label"]
    check(command, {name: name for name in right if name != "n"}, right)


def test_bsep_slices(shared_data: Path) -> None:
    right = expected(shared_data, "bsep_long_format.csv")
    path, names = shared_data / "bsep_long_format.csv", ",".join(RANKING | AT_THRESHOLD)
    flags = "--label BSEP --score BSEP_prob --by split,method --metrics"
    whole, *parts = document("binary", path, flags, names)["results"]
    assert (whole["slice"], whole["rows"]) == ({}, right["rows"])
    by_key = {"{split}/{method}".format(**part["slice"]): part for part in parts}
    assert list(by_key) == list(right["by_split_method"])
    for key, own in right["by_split_method"].items():
        own |= own["at_threshold"]
        found = {name: metric["value"] for name, metric in by_key[key]["metrics"].items()}
        wanted = {name: own[theirs] for name, theirs in (RANKING | AT_THRESHOLD).items()}
        assert found == pytest.approx(wanted, rel=1e-12, abs=1e-12)
