"""The data that the snippets of the docs take for granted."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROWS = 600


@pytest.fixture
def arrays():
    rng = np.random.default_rng(0)
    y_true = rng.random(ROWS) < 0.4
    y_score, other = 1 / (1 + np.exp(0.5 - y_true - rng.standard_normal((2, ROWS))))
    return {"y_true": y_true, "y_score": y_score, "score_a": y_score, "score_b": other}


@pytest.fixture
def files(tmp_path, monkeypatch, arrays):
    """A working directory with every file that a snippet names."""
    monkeypatch.chdir(tmp_path)
    Path("host").symlink_to(Path(__file__).resolve().parents[2] / "host")
    rng, ids = np.random.default_rng(1), np.arange(ROWS)
    y, p, q = arrays["y_true"].astype(int), arrays["score_a"], arrays["score_b"]
    animals, shares = np.array(["cat", "dog", "bird"]), rng.dirichlet([1, 1, 1], ROWS)
    visits = {"user": ids // 20, "country": np.where(ids % 2, "DE", "US"), "device": ids % 3}
    tables = {
        "results.csv": {"y_true": y, "y_score": p},
        "hard labels.csv": {"y": y, "predicted": p.round().astype(int)},
        "submission.csv.gz": {"id": ids, "score": p},
        "truth.csv": {"id": ids, "label": y},
        "clicks.csv": {"click": y, "p": p, **visits},
        "pets.csv": {"animal": animals[ids % 3], **dict(zip(animals, shares.T, strict=True))},
        "tags.csv": {"news": y, "sport": y[::-1], "p_news": p, "p_sport": q},
        "fold1.parquet": {"price": 1 + p, "estimate": 1 + q},
        "predictions/part.parquet": {"clicked": y, "p": p, **visits},
    }
    Path("predictions").mkdir()
    for name, columns in tables.items():
        frame = pd.DataFrame(columns)
        (frame.to_parquet if name.endswith(".parquet") else frame.to_csv)(name, index=False)
    np.savetxt("genuine.txt", p[y == 1])
    np.savetxt("impostor.txt", p[y == 0])
    np.save("logits.npy", np.log(shares))
    np.save("labels.npy", ids % 3)
