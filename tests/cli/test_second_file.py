"""`--labels` and `--key`."""

import cumetrics as cm
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from .running import document, refusal, table, values

FLAGS = "--label y --score s"
RANDOM = np.random.default_rng(0)
TRUTH, SCORES, WEIGHTS = RANDOM.integers(2, size=500), RANDOM.random(500), RANDOM.random(500)


@pytest.fixture
def predictions(tmp_path, small_batches):
    return table(tmp_path, "id,s " + " ".join(f"{i},{s}" for i, s in enumerate(SCORES)))


@pytest.mark.parametrize("form", ["{}", "{}.0", "int64", "float64"])
def test_rows_pair_by_key_in_any_order(tmp_path, predictions, form):
    order = RANDOM.permutation(500)
    if "{}" in form:
        rows = (f"{TRUTH[i]},{form.format(i)},{WEIGHTS[i]}" for i in order)
        truth = table(tmp_path, f"y,ID,w {' '.join(rows)}", "truth")
    else:
        columns = {"id": order.astype(form), "y": TRUTH[order], "w": WEIGHTS[order]}
        pq.write_table(pa.table(columns), truth := tmp_path / "truth")
    found = values("binary", predictions, "--labels", truth, FLAGS, "--key id --weights w")
    assert found == pytest.approx(dict(cm.binary(TRUTH, SCORES, weights=WEIGHTS)), rel=1e-12)


@pytest.mark.parametrize("header", ["", "label"])
def test_rows_pair_by_position(tmp_path, predictions, header):
    truth = table(tmp_path, " ".join([header, *map(str, TRUTH)]), "truth")
    found = values("binary", predictions, "--labels", truth, "--score s")
    assert found == pytest.approx(dict(cm.binary(TRUTH, SCORES)), rel=1e-12)


def test_words_that_could_be_headings_are_labels_where_they_recur(tmp_path):
    truth = table(tmp_path, "target nontarget target", "truth")
    command = ("binary", table(tmp_path, ".9 .1 .8"), "--labels", truth, "--positive target")
    assert document(*command)["results"][0]["rows"] == 3


@pytest.mark.parametrize(
    ("scores", "truth", "flags", "words"),
    [
        ("a,1 b,0", "a,1", "--key id", ['p, line 3, column "id", value "b"', "missing from"]),
        ("a,1", "a,1 b,0 c,0", "--key id", ['t, line 3, column "id", value "b"', "2 of 3"]),
        ("a,1 b,0 a,1", "a,1 b,0", "--key id", ['p, line 4, column "id", value "a"', "repeated"]),
        ("a,1 b,0", "a,1 b,0 a,1", "--key id", ['t, line 4, column "id", value "a"', "repeated"]),
        ("a,1 ,0", "a,1 b,0", "--key id --missing drop", ['p, line 3, column "id", value ""']),
        ("07,1", "7,1", "--key id", ['value "07"']),
        ("a,1 b,0", "b, a,1", "--key id", ['t, line 2, column "y", value ""']),
        ("a,1", "a,1", "--key k", ['no column "k" for --key']),
        ("a,1 b,0 c,0", "a,1", "", ["p, line 3", "3 rows in", "1 in"]),
        ("a,1", "a,1 b,0", "", ["t, line 3", "1 rows in", "2 in"]),
    ],
)
def test_rows_without_one_partner_are_refused(tmp_path, scores, truth, flags, words):
    files = table(tmp_path, f"id,s {scores}", "p"), table(tmp_path, f"id,y {truth}", "t")
    message = refusal("binary", files[0], "--labels", files[1], FLAGS, flags)
    assert [word for word in words if word not in message] == [], message


def test_a_key_repeated_far_apart(tmp_path, predictions):
    truth = table(tmp_path, "id,y " + " ".join(f"{i},{y}" for i, y in enumerate(TRUTH)), "t")
    assert "repeated" in refusal("binary", predictions, predictions, "--labels", truth, "--key id")


def test_labels_may_change_their_spelling(tmp_path, predictions):
    rows = (f"{i},{y if i < 400 else bool(y)}" for i, y in enumerate(TRUTH))
    truth = table(tmp_path, f"id,y {' '.join(rows)}", "t")
    found = values("binary", predictions, "--labels", truth, FLAGS, "--key id")
    assert found == pytest.approx(dict(cm.binary(TRUTH, SCORES)), rel=1e-12)
