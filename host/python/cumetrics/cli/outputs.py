"""The files of `--plot` and `--report`."""

import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import cumetrics as cm

from .columns import Columns
from .messages import UsageError
from .paths import Paths
from .reader import STANDARD_INPUT

_MOST_NAMED = 10


def check_outputs(args: Namespace, inputs: Paths) -> None:
    """Refuses, before the long work, a path that cannot or must not be written."""
    paths = {f"--{f}": vars(args)[f] for f in ("plot", "report") if vars(args)[f] is not None}
    for flag, path in paths.items():
        target = Path(os.path.realpath(path))
        if any(_is_same_file(target, each) for each in inputs.all()):
            problem = "this is an input, and would be overwritten"
        elif (
            path == STANDARD_INPUT
            or path.endswith(os.sep)
            or (os.path.exists(path) and not os.path.isfile(path))
        ):
            problem = "name an ordinary file"
        elif not target.parent.is_dir():
            problem = f"there is no folder {target.parent}"
        elif not os.access(target.parent, os.W_OK | os.X_OK) or (
            os.path.exists(target) and not os.access(target, os.W_OK)
        ):
            problem = "Permission denied"
        elif flag == "--report" and target.suffix.lower() not in (".html", ".htm"):
            problem = "the name must end in .html"
        else:
            continue
        raise UsageError(f"{flag} {path}: {problem}")


def write_outputs(
    args: Namespace, result: cm.Report | cm.Comparison, inputs: Paths, columns: Columns
) -> None:
    if args.plot:
        _replace(args.plot, result.save_plots)
    if args.report:
        files = inputs.files or inputs.positives + inputs.negatives
        title = _some([os.path.basename(_shown(path)) for path in files])
        page = result.to_html(title=title, inputs=_described(inputs, columns))
        _replace(args.report, lambda draft: draft.write_text(page, "utf-8", "backslashreplace"))


def _is_same_file(target: Path, source: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else os.stat(source)
        return os.path.samestat(target.stat(), status)
    return False


def _replace(path: str, write: Callable[[Path], object]) -> None:
    """The file appears whole or not at all."""
    target = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(prefix=".cumetrics-", dir=target.parent) as folder:
        draft = Path(folder, os.path.basename(path))
        write(draft)
        draft.replace(target)


def _described(inputs: Paths, columns: Columns) -> dict[str, str]:
    files = {
        "Predictions": inputs.files,
        "Positives": inputs.positives,
        "Negatives": inputs.negatives,
        "Labels": inputs.labels,
    }
    described = {title: [*map(_shown, paths)] for title, paths in files.items()}
    for column in (*columns.labels, *columns.outputs, *columns.key, *columns.extras):
        described.setdefault(column.flag, []).extend([column.name] if column.name else [])
    return {title: _some(names) for title, names in described.items() if names}


def _shown(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
