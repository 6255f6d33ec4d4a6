"""Runs the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from cumetrics.cli import main

EXAMPLE = Path(__file__).resolve().parents[2] / "host" / "examples" / "breast_cancer.csv"
EXAMPLE_LABEL = "--label diagnosis --positive malignant"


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
