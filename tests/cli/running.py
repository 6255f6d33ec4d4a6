"""Runs the command line in this process."""

import io
import json
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from cumetrics.cli import main
from cumetrics.cli.reader import Batch, Column, Dataset, TextOptions

EXAMPLE = Path(__file__).resolve().parents[2] / "host" / "examples" / "breast_cancer.csv"
EXAMPLE_LABEL = "--label diagnosis --positive malignant"
Y = Column("--label", "y", numeric=False)
S = Column("--score", "s", numeric=True)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run(*parts: str | Path | list[str]) -> Outcome:
    """A string is split at its spaces; a path or a list's item is one argument."""
    argv: list[str] = []
    for part in parts:
        argv += (
            part.split()
            if isinstance(part, str)
            else part
            if isinstance(part, list)
            else [str(part)]
        )
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(argv)
    return Outcome(status, out.getvalue(), err.getvalue())


def document(*parts: str | Path | list[str]) -> Any:
    def reject(constant: str) -> NoReturn:
        raise AssertionError(f"{constant} is not strict JSON")

    outcome = run(*parts, "--json")
    assert (outcome.status, outcome.err) == (0, "")
    return json.loads(outcome.out, parse_constant=reject)


def values(*parts: str | Path | list[str]) -> dict[str, Any]:
    (result,) = document(*parts)["results"]
    return {name: metric["value"] for name, metric in result["metrics"].items()}


def refusal(*parts: str | Path | list[str]) -> str:
    outcome = run(*parts)
    assert (outcome.status, outcome.out) == (2, ""), outcome
    assert outcome.err.count("\n") == 1
    return outcome.err


def table(folder: Path, text: str, name: str = "f.csv") -> Path:
    """Writes a file whose lines are the words of `text`."""
    path = folder / name
    path.write_text(text.replace(" ", "\n") + "\n", encoding="utf-8")
    return path


def batches(*paths: Path, columns=(Y, S), **options) -> list[Batch]:
    with ExitStack() as resources:
        data = Dataset([*map(str, paths)], columns, TextOptions(**options), resources)
        return list(data.batches(columns))


def numbers(read: list[Batch], column: Column = S) -> list[float]:
    return [value for batch in read for value in batch.numbers(column).tolist()]


def labels(read: list[Batch], column: Column = Y) -> list[str | None]:
    found = [batch.categories(column) for batch in read]
    return [own.names[code] if code >= 0 else None for own in found for code in own.codes.tolist()]
