"""Delimited text, as people save and type it."""

import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from cumetrics.cli.messages import UsageError
from cumetrics.cli.reader import Column

from . import running
from .running import batches, numbers, table

LABELS = ["yes", "no", "yes", "no"]
SCORES = [0.75, 9.1e-12, 1.0, 0.25]
CLEAN = "y,s\nyes,0.75\nno,9.1E-12\nyes,1\nno,0.25\n"
ROWS = CLEAN.removeprefix("y,s\n")
#: More rows than the layout is worked out from, and than Arrow reads in one block.
MANY = "yes,1\nno,0\n" * 150_000


def read(
    folder: Path, text: str | bytes, label: str = "y", score: str = "s", **options: str
) -> tuple[list[str | None], list[float]]:
    path = folder / "f.csv"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    y, s = Column("--label", label, numeric=False), Column("--score", score, numeric=True)
    found = batches(path, columns=[y, s], **options)
    return running.labels(found, y), numbers(found, s)


FORMS = {
    "clean": CLEAN,
    "hashes and commas in quotes": 'n,y,s\n"#1",yes,.75\n"a,#",no,9.1E-12\n#,yes,1\n",",no,.25\n',
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'y,s\nyes,"0,75"\nno,"9,1E-12"\nyes,1\nno,"0,25"\n',
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  y     s\n yes  0.75 \n  no \t9.1E-12\n\n yes  1\n  no  0.25\n",
    "aligned and quoted": '  "y"    "s"\n"yes"  0.75\n "no"  9.1E-12\n"yes"  1\n "no"  0.25\n',
    "title": "Results, run 3\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "title over semicolons": "A, B\nC, D\n" + CLEAN.replace(",", ";").replace(".", ","),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "NumPy header": "# " + CLEAN,
    "NumPy header with spaces": "# " + CLEAN.replace(",", " "),
    "R row names": '"y" "s"\n"1" "yes" 0.75\n"2" "no" 9.1e-12\n"3" "yes" 1\n"4" "no" 0.25\n',
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,\n  \n,,,\n"),
    "rows of delimiters": CLEAN + ",\n,\n",
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n "),
    "space before a quote": 's,y\n0.75, "yes"\n9.1E-12, "no" \n1, "yes"\n0.25,no\n',
    "letter case": "Y,S\n" + ROWS,
    "unnamed index": ",y,s\n0,yes,0.75\n1,no,9.1E-12\n2,yes,1\n3,no,0.25\n",
    "delimiters after rows": "y,s\n" + ROWS.replace("\n", ",\n"),
    "delimiters after some rows": "y,s\r\nyes,0.75,\r\nno,9.1E-12\r\nyes,1,,\r\nno,0.25,",
    "delimiter after header": "y,s,\n" + ROWS,
    "text cells": 'n,y,s\n"a, ""b""",yes,.75\n#c,no,9.1E-12\n"d\ne",yes,+1\nf;1,"no","0.25"\n',
    "percentages": "y,s\nyes,75%\nno,9.1E-12\nyes,100 %\nno,25.0%\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(tmp_path: Path, form: str) -> None:
    assert read(tmp_path, FORMS[form]) == (LABELS, SCORES)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("delimiter", [",", "\t", ";", " ", "   "])
def test_a_headerless_file_keeps_its_first_row(
    tmp_path: Path, capsys: pytest.CaptureFixture[str], delimiter: str, mark: str
) -> None:
    assert read(tmp_path, mark + ROWS.replace(",", delimiter), "1", "2") == (LABELS, SCORES)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("first", ["yes,NA", "yes,", ",0.5", "maybe,nan"])
def test_a_first_row_with_a_gap_is_no_header(tmp_path: Path, first: str) -> None:
    assert len(read(tmp_path, f"{first}\n{ROWS}", "1", "2")[0]) == 5


def test_a_heading_above_positions_is_announced(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert read(tmp_path, CLEAN, "1", "2") == (LABELS, SCORES)
    assert 'line 1: "y,s" is taken as a heading' in capsys.readouterr().err


def test_names_may_be_numbers(tmp_path: Path) -> None:
    assert read(tmp_path, "0,1\n" + ROWS, "0", "1") == (LABELS, SCORES)
    assert read(tmp_path, "y,1\n" + ROWS, "y", "1") == (LABELS, SCORES)


def test_an_exact_name_wins(tmp_path: Path) -> None:
    assert read(tmp_path, "y,S,s\nyes,1,2\n")[1] == [2]


def test_another_encoding_is_read_when_named(tmp_path: Path) -> None:
    assert read(tmp_path, CLEAN.encode("utf-16"), encoding="utf-16") == (LABELS, SCORES)


@pytest.mark.parametrize("tail", ["", ",\n"], ids=["tidy", "untidy"])
def test_numbers_are_correctly_rounded(tmp_path: Path, tail: str) -> None:
    draw = random.Random(0)
    texts = [f"0.{draw.getrandbits(90)}e{draw.randint(-320, 9)}" for _ in range(2000)]
    texts += ["0.30000000000000004", "0.30000000000000010", "2.2250738585072011e-308", "-0.0"]
    _, scores = read(tmp_path, "y,s\n" + "".join(f"1,{text}\n" for text in texts) + tail)
    assert scores == [float(Fraction(text)) for text in texts]


def test_an_integer_start_is_not_truncated_later(tmp_path: Path) -> None:
    assert read(tmp_path, f"y,s\n{MANY}no,0.4\n")[1][-3:] == [1, 0, 0.4]


def test_a_decimal_comma_may_come_late(tmp_path: Path) -> None:
    assert read(tmp_path, f"y,s\n{MANY}".replace(",", "\t") + "no\t0,4\n")[1][-1] == 0.4


@pytest.mark.parametrize("values", [[2**53 + 1, -3], [-(2**63) + 1, 0], [2**64 - 1, 2**64 - 2]])
def test_wide_integers_stay_integers(tmp_path: Path, values: list[int]) -> None:
    assert read(tmp_path, "y,s\n" + "".join(f"1,{value}\n" for value in values))[1] == values


@pytest.mark.parametrize("tail", ["", ",\n"], ids=["tidy", "untidy"])
def test_missing_and_infinite_values(tmp_path: Path, tail: str) -> None:
    labels, scores = read(tmp_path, "y,s\n1,\n1,NA\n1,nan\n1,#N/A\n,inf\nNA,-Inf\n" + tail)
    assert labels == ["1", "1", "1", "1", None, "NA"]
    np.testing.assert_array_equal(scores, [np.nan] * 4 + [np.inf, -np.inf])


def test_a_row_with_only_unused_cells_is_kept(tmp_path: Path) -> None:
    assert read(tmp_path, "id,y,s\n1,yes,1\n2,,\n,,\n3,no,0\n")[0] == ["yes", None, "no"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("y;s\n1;1,234\n1;0,5\n", {}, [1.234, 0.5]),
        ("y;s\n1;1.234\n1;2.345,5\n", {}, [1234, 2345.5]),
        ('y,s\n1,"1,234"\n1,"2,345.5"\n', {}, [1234, 2345.5]),
        ("y,s\n1,1.234\n1,7\n", {}, [1.234, 7]),
        ("y;s\n1;1.234\n1;7\n", {"decimal": ","}, [1234, 7]),
        ("y;s\n1;1.234\n1;7\n", {"decimal": "."}, [1.234, 7]),
        ("y;s\n1;1,234\n1;7\n", {"decimal": ","}, [1.234, 7]),
        ("y;s\n1;1\u00a0234,5\n1;12 000\n", {}, [1234.5, 12000]),
        ("y,s\n1,\u22121.5\n", {}, [-1.5]),
    ],
)
def test_notation(
    tmp_path: Path, text: str, options: dict[str, str], expected: list[float]
) -> None:
    assert read(tmp_path, text, **options)[1] == expected


def test_a_column_takes_its_own_decimal_mark_or_else_that_of_the_others(tmp_path: Path) -> None:
    path = tmp_path / "f.csv"
    path.write_text("a;b;c\n0,5;0.25;1,234\n")
    a, b, c = (Column("--score", name, numeric=True) for name in "abc")
    assert numbers(batches(path, columns=[a, b]), b) == [0.25]
    assert numbers(batches(path, columns=[b, a]), a) == [0.5]
    path.write_text("a;b;c\n1.000,5;1.234;1,234\n")
    data = batches(path, columns=[a, b, c])
    assert [numbers(data, column)[0] for column in (a, b, c)] == [1000.5, 1234, 1.234]


def test_one_column_of_decimal_commas_needs_the_option(tmp_path: Path) -> None:
    path, only = tmp_path / "f.txt", Column("--score", None, numeric=True)
    path.write_text("0,5\n0,25\n")
    with pytest.raises(UsageError, match="--decimal comma"):
        batches(path, columns=[only])
    data = batches(path, columns=[only], decimal=",")
    assert numbers(data, only) == [0.5, 0.25]


BROKEN = {
    "empty": ("", "f.csv: the file is empty"),
    "blank": ("\n ,\n", "f.csv: the file is empty"),
    "header alone": ("y,s\n", "no rows below the header"),
    "spreadsheet error": (
        "T\n\n" + CLEAN + "\nno,#DIV/0!\n",
        'f.csv, line 9, column "s", value "#DIV/0!": this is not a number',
    ),
    "hexadecimal": (CLEAN + "no,0x10\n", 'line 6, column "s", value "0x10"'),
    "late word": (f"y,s\n{MANY}no,high\n", 'line 300002, column "s", value "high"'),
    "after a line break": ('y,s\n"a\nb",1\nno,x\n', 'line 4, column "s", value "x"'),
    "short row": (CLEAN + "no\nyes,1\n", 'line 6: .* found 1 in "no"; column "s" is missing'),
    "long row": (CLEAN + "no,0,5\n", 'line 6: expected 2 cells but found 3 in "no,0,5"'),
    "commas in both roles": ("y,s\n1,0,5\n0,0,25\n", "line 2: expected 2 cells but found 3"),
    "repeated header": (CLEAN + CLEAN, 'line 6, column "s", value "s"'),
    "header among the rows": ("no,0.5\n" + CLEAN, 'line 1: "no,0.5" looks like data'),
    "totals": ("n,y,s\na,1,2\nb,0,3\nTotal,1,5\n,,\n", 'line 4, column "n", value "Total"'),
    "untitled totals": (CLEAN + ",2.0000\n", 'line 6, column "s", value "2.0000": .* total'),
    "open quote": ('y,s,n\n1,1,a\n0,0,"b\n1,1,c\n', "line 3: a quote opens and does not close"),
    "open quote in the header": ('y,s,"n\n1,1,a\n0,0,"b"\n1,1,c\n', "line 1: a quote opens"),
    "ditto marks": ('y,s,n\n1,1,a\n0,0,"\n1,1,c\n0,0,"\n', "line 3: a quote opens"),
    "comma in doubt": ("y;s\n1;7\n0;1,234\n", 'line 3, column "s", value "1,234": .*--decimal'),
    "point in doubt": ("y;s\n1;7\n0;1.234\n", 'line 3, column "s", value "1.234": .*--decimal'),
    "both marks": ("y;s\n1;0,5\n0;0,2\n1;0.7\n", 'line 4, column "s", value "0.7"'),
    "wide with a gap": (f"y,s\n1,{2**60}\n0,\n", "line 3, .*beyond 2\\^53"),
    "unknown column": ("y,p\n" + ROWS, 'no column "s" for --score; the columns are "y", "p"'),
    "repeated column": ("y,s,s\n1,2,3\n", 'columns 2 and 3 are named "s"'),
    "names without a header": (ROWS, "no header, so give a position from 1 to 2"),
    "not UTF-8": (CLEAN.encode() + b"n\xe9,1\n", "line 6: byte 0xe9 is not UTF-8.*--encoding"),
    "UTF-16": (CLEAN.encode("utf-16"), "line 1: byte 0xff is not UTF-8"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_what_is_broken_or_in_doubt_is_refused(tmp_path: Path, fault: str) -> None:
    text, message = BROKEN[fault]
    assert isinstance(text, str | bytes)
    with pytest.raises(UsageError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("first", ["yes,#DIV/0!", "yes,high", "yes", "1,0.5,2"])
def test_a_broken_first_row_is_no_header(tmp_path: Path, first: str) -> None:
    with pytest.raises(UsageError, match="line 1"):
        read(tmp_path, f"{first}\n{ROWS}", "1", "2")


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        ("regression --label y --score s", "a,1.5,2 b,2.5,3 c,4,4.25 ,8,9.25"),
        ("regression --label y --score s", "a,1.5,2 b,2.5,3 c,4,4.254 Summe,8,9.25"),
        ("regression --label y --score s", "a,1.5,2 b,-2.5,-3 c,1.25,1.5 ,0.25,0.5"),
        ("regression --label y --score s --missing drop", "a,1,2 b,2,3 c,4,4 ,7,"),
        ("binary --label y --score s --missing drop", "a,1,.5 b,0,.25 c,1,.75 ,,1.5"),
        ("binary --label y --score s", "a,1,.5 " + "b,0,.25 " * 12 + ",1,3.5"),
        ("multiclass --label y --prediction s", "a,1,2 b,2,2 c,3,1 ,6,5"),
    ],
)
def test_a_totals_row_needs_no_title(tmp_path: Path, flags: str, rows: str) -> None:
    message = running.refusal(flags, running.table(tmp_path, f"n,y,s {rows}"))
    assert f"line {len(rows.split()) + 1}, column" in message and "total" in message


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        ("regression --label y --score s", "0,0 1,1 2,2 3,3"),
        ("regression --label y --score s", "1,1 2,2 3,3 6,5"),
        ("binary --label y --score s", "0,.1 1,.2 0,.3 1,.6"),
        ("binary --label y --prediction s", "1,1 -1,1 1,-1 1,1"),
    ],
)
def test_a_sum_by_chance_is_data(tmp_path: Path, flags: str, rows: str) -> None:
    (result,) = running.document(flags, running.table(tmp_path, f"y,s {rows}"))["results"]
    assert result["rows"] == 4


def test_a_first_row_of_rare_words_is_not_taken_for_a_header(tmp_path: Path) -> None:
    path = running.table(tmp_path, "owl,emu cat,cat cat,dog")
    command = ("multiclass", path, "--label 1 --prediction 2")
    assert 'line 1: "owl,emu" could be the header' in running.refusal(*command)
    assert running.document(*command, "--no-header")["results"][0]["rows"] == 3


def test_a_repeated_header_is_not_a_class(tmp_path: Path) -> None:
    path = running.table(tmp_path, "y,p cat,cat y,p cat,dog")
    assert "line 3" in running.refusal("multiclass", path, "--label y --prediction p")


def test_a_header_and_a_row_that_together_outgrow_the_first_block(tmp_path):
    long = "x" * (5 << 20)
    path = table(tmp_path, f"y,s,{long} 1,0.75,{long} 0,0.25,x")
    assert numbers(batches(path)) == [0.75, 0.25]
