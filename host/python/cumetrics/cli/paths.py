"""The files that the flags name."""

import glob
import os
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass

from .messages import UsageError
from .reader import STANDARD_INPUT
from .slices import natural


def _expanded(patterns: Sequence[str]) -> list[str]:
    """A name that exists is taken as it is. A pattern's files come in natural order."""
    paths = []
    for pattern in patterns:
        if pattern == STANDARD_INPUT or os.path.lexists(pattern):
            paths.append(pattern)
        elif glob.escape(pattern) == pattern:
            raise UsageError(f"{pattern}: No such file or directory")
        elif matches := glob.glob(pattern, recursive=True):
            paths += sorted(matches, key=natural)
        else:
            raise UsageError(f"{pattern}: no file matches this pattern")
    return paths


@dataclass(frozen=True)
class Paths:
    files: list[str]
    positives: list[str]
    negatives: list[str]
    labels: list[str]

    @staticmethod
    def of(args: Namespace) -> "Paths":
        flags = [vars(args).get(flag) for flag in ("positives", "negatives", "labels")]
        paths = Paths(_expanded(args.files), *(_expanded([f] if f else []) for f in flags))
        if paths.all().count(STANDARD_INPUT) > 1:
            raise UsageError("standard input (-) can be read only once")
        return paths

    def all(self) -> list[str]:
        return [*self.files, *self.positives, *self.negatives, *self.labels]
