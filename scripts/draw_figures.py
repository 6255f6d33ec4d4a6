"""Redraws docs/images/comparison.png."""

import csv
from pathlib import Path

import cumetrics as cm
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with (ROOT / "host/examples/breast_cancer.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    labels = [row["diagnosis"] == "malignant" for row in rows]
    models = {name: [float(row[name]) for row in rows] for name in ("logistic", "forest")}
    both = cm.compare("binary", labels, models, curves=["roc"], ci=cm.Bootstrap())

    figure = Figure((12.6, 4.2), layout="constrained")
    for kind, ax in zip(("roc", "det", "calibration"), figure.subplots(1, 3), strict=True):
        both.plot(kind, ax)
    figure.savefig(ROOT / "docs/images/comparison.png", dpi=100)


if __name__ == "__main__":
    main()
