"""Where a file is cut into batches changes neither values nor messages."""

import io
import json
import time
from itertools import count

import numpy as np
import pytest
from cumetrics.cli import main
from cumetrics.cli.reader import blocks

from .running import batches, labels, numbers, refusal, run, table

FLAGS = "--label y --score s"
RUN = 150


def runs(*rows):
    """Each row so often that it fills batches of its own, with {} as a varying number."""
    draws = iter(np.random.default_rng(0).random(RUN * len(rows)).round(3))
    return " ".join(row.format(next(draws)) for row in rows for _ in range(RUN))


def flat(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, item in items for k, v in flat(item, f"{path}/{key}").items()}
    return {path: round(value, 10) if isinstance(value, float) else value}


@pytest.mark.parametrize(
    ("flags", "header", "rows"),
    [
        (f"binary {FLAGS}", "y,s", ["0,{}", "TRUE,{}", "1.0,{}"]),
        (f"binary {FLAGS}", "y,s", ["0,{}", "1,7{}"]),
        (f"binary {FLAGS} --positive Case", "y,s", ["control,{}", "Case,{}", "CASE,{}"]),
        (f"binary {FLAGS} --positive 2", "y,s", ["2,{}", "other,{}"]),
        (f"binary {FLAGS} --positive A", "y,s", ["a,{}", "A,{}"]),
        (f"binary {FLAGS} --positive A", "y,s", ["A,{}", "a,{}"]),
        (f"binary {FLAGS} --positive A", "y,s", ["A,{}", "a,{}", "b,{}"]),
        (f"binary {FLAGS} --ignore x --missing drop", "y,s", ["x,{}", "NA,{}", "1,{}", "0,{}"]),
        (f"binary {FLAGS} --ignore NA", "y,s", ["0,{}", "1,{}", "NA,{}"]),
        (f"binary {FLAGS} --by k", "y,s,k", ["1,{},10", "0,{},NA", "0,{},9", "1,{},NA"]),
        (f"binary {FLAGS} --by k,y", "y,s,k", ["1,{},10", "0,{},NA", "0,{},9"]),
        (f"binary {FLAGS} --group g", "y,s,g", ["1,{},7", "0,{},7", "0,{},u", "1,{},u"]),
        (f"binary {FLAGS} --group g", "y,s,g", ["1,{},u", "0,{},7", "0,{},u", "1,{},7"]),
        (f"binary {FLAGS},t --delong", "y,s,t", ["1,{},.5", "0,.4,{}"]),
        (f"binary {FLAGS} --bootstrap 20 --cluster s", "y,s", ["1,{}", "0,{}"]),
        ("binary --label y --prediction p --positive a", "y,p", ["a,a", "a,b", "b,b", "b,a"]),
        ("multiclass --label y --prediction p", "y,p", ["3,3", "1,2.0", "2,10"]),
        ("multiclass --label y --prediction p --ignore 0", "y,p", ["0,3", "10,2", "2,10"]),
        ("multiclass --label y --prediction p --ignore V", "y,p", ["a,b", "v,a", "b,b"]),
        ("multiclass --label y --prediction p --ignore V", "y,p", ["a,b", "v,a", "V,b"]),
        ("multiclass --label y --score p1,p2", "y,p1,p2", ["1,{},.5", "0,{},.5"]),
        ("multiclass --label y --score p1,p2", "y,p1,p2", ["1,{},.5", "2,{},.5"]),
        ("multilabel --label a,b --score p,q", "a,b,p,q", ["1,-1,{},.5", "0,1,.5,{}"]),
        (f"regression {FLAGS} --weights w", "y,s,w", ["1,2,3", "{},1,2"]),
    ],
)
def test_values(tmp_path, request, flags, header, rows):
    path = table(tmp_path, f"{header} {runs(*rows)}")
    whole = flat(json.loads(run(flags, path, "--json").out))
    request.getfixturevalue("small_batches")
    assert flat(json.loads(run(flags, path, "--json").out)) == whole


@pytest.mark.parametrize(
    ("flags", "text", "message"),
    [
        (f"binary {FLAGS}", f"y,s {runs('1,{}')} 0,x", 'line 152, column "s", value "x"'),
        (f"binary {FLAGS}", f"y,s {runs('1,{}')} 0, 1,1", 'line 152, column "s", value ""'),
        (f"binary {FLAGS}", f"y,s {runs('1,{}', '0,{}', '2,{}')}", 'line 302, column "y"'),
        (f"binary {FLAGS}", f"y,s {runs('a,{}', 'b,{}')}", 'are "a", "b"; say which'),
        (f"binary {FLAGS}", f"y,s {runs('0,{}', '-1,{}')}", "say which is positive"),
        (f"binary {FLAGS} --positive c", f"y,s {runs('a,{}')}", '--positive is "c"'),
        (f"binary {FLAGS}", f"y;s {runs('1;0,5', '0;0.25')}", 'line 152, column "s"'),
        (f"binary {FLAGS}", f"y|s {runs('1|1.234', '0|1.234,5')}", 'line 152, column "s"'),
        (f"regression {FLAGS}", f"y,s {runs('1,2')} 150,300" + " ," * 300, "line 152, column"),
        ("binary --label y --prediction p", f"y,p {runs('1,2', '0,0')}", 'line 2, column "p"'),
        ("multilabel --label y --score s", f"y,s {runs('0,{}', '-1,{}')}", "line 152, column"),
    ],
    ids=lambda value: value[:20],
)
def test_messages(tmp_path, small_batches, flags, text, message):
    assert message in refusal(flags, table(tmp_path, text))


def test_a_class_that_is_a_word_may_follow_numbers(tmp_path, small_batches):
    path = table(tmp_path, f"y,p {runs('10,10', '2,2', 'other,2')}")
    (result,) = json.loads(run("multiclass", path, "--label y --prediction p --json").out)[
        "results"
    ]
    assert set(result["classes"]) == {2, 10, "other"}
    assert result["metrics"]["accuracy"]["value"] == 2 / 3


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=repr)
def test_line_numbers_count_every_kind_of_line(tmp_path, small_batches, ending):
    path = tmp_path / "f"
    rows = "".join(f'"a\nb{"c" * (i % 9)}",1,{i}\n\n,,\n' for i in range(200))
    path.write_bytes(f"n,y,s\n{rows}x,0,".replace("\n", ending).encode())
    np.testing.assert_array_equal(numbers(batches(path)), [*range(200), np.nan])
    assert 'line 802, column "s"' in refusal("binary", path, FLAGS)


def test_a_quote_within_a_cell_is_text(tmp_path, small_batches):
    path = table(tmp_path, "y,s " + runs('5",{}', "a,{}"))
    assert labels(batches(path)) == ['5"'] * RUN + ["a"] * RUN


def test_a_count_in_a_message_is_not_passed_off_as_the_files(tmp_path, small_batches):
    assert "at least" in refusal("binary", table(tmp_path, f"y,s {runs('1,', '0,')}"), FLAGS)


@pytest.mark.parametrize("start", ["", "y,s\n1,2\n", '{"y": 1, "s": 2}\n\n'])
def test_a_line_beyond_the_limit_is_refused_quickly(tmp_path, start):
    path = tmp_path / "f"
    with path.open("w") as file:
        file.write(start)
        file.truncate(1 << 34)
    began = time.process_time()
    message = refusal("binary", path, FLAGS)
    assert "limit of 8 MiB" in message
    assert f"line {3 if start else 1}" in message and time.process_time() - began < 5


def test_a_line_within_the_limit_is_read(tmp_path):
    path = table(tmp_path, f"y,s,n 1,1,a 0,2,{'x' * (blocks.LONGEST_LINE - 4)} 1,5,b")
    assert numbers(batches(path)) == [1, 2, 5]


@pytest.mark.parametrize(("piped", "shown"), [(False, "reading [###"), (True, " rows")])
def test_a_terminal_shows_the_progress_of_reading(
    tmp_path, monkeypatch, capsys, small_batches, piped, shown
):
    path = table(tmp_path, f"y,s {runs('1,{}', '0,{}')}")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("time.monotonic", count().__next__)
    assert main(["binary", "-" if piped else str(path), *FLAGS.split()]) == 0
    *drawn, last, _ = capsys.readouterr().err.split("\r")
    assert shown in drawn[-1] and last.isspace()
