"""Times 10 million rows on each backend that this machine has."""

import timeit
from functools import partial

import cumetrics as cm
import numpy as np

ROWS = 10_000_000
REPEATS = 5


def main() -> None:
    generator = np.random.default_rng(0)
    labels = generator.random(ROWS, dtype=np.float32) < 0.3
    logits = generator.standard_normal(ROWS, dtype=np.float32) + labels - 1
    scores = 1 / (1 + np.exp(-logits))
    targets = logits + generator.standard_normal(ROWS, dtype=np.float32) / 2
    binary = partial(cm.binary, labels, scores)
    jobs = {
        "ROC AUC": partial(binary, metrics=["roc_auc"]),
        "F1": partial(binary, metrics=["f1"]),
        "the default binary report": binary,
        "MSE, MAE and R2": partial(cm.regression, targets, logits, metrics=["mse", "mae", "r2"]),
    }

    info = cm.info()
    hardware = {
        "cpu": f"{info['threads']} threads, {info['instruction_set']}",
        "cuda": f"{info['gpu']}, upload included",
    }
    print(f"\n{ROWS:,} float32 rows, the best of {REPEATS} calls")
    for backend in info["backends"]:
        print(f"\n{backend} ({hardware[backend]})")
        for name, job in jobs.items():
            seconds = min(timeit.repeat(partial(job, backend=backend), number=1, repeat=REPEATS))
            print(f"  {name:28}{seconds * 1e3:8.1f} ms")
    if not info["gpu"]:
        print(f"\ncuda was not timed: {info['gpu_problem']}")


if __name__ == "__main__":
    main()
