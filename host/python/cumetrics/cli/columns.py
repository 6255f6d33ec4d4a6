"""The columns that the flags ask for."""

from argparse import Namespace
from dataclasses import dataclass, replace

from .._tasks import Task
from .messages import UsageError, quoted
from .naming import OUTPUTS, TRUTHS, pick
from .reader import Column, Source


@dataclass(frozen=True)
class Columns:
    """Each list is empty where its flag was left out."""

    task: Task
    labels: list[Column]
    #: Scores or predicted labels.
    outputs: list[Column]
    weights: list[Column]
    cluster: list[Column]
    group: list[Column]
    by: list[Column]
    key: list[Column]

    @property
    def hard(self) -> bool:
        """Whether the outputs are predicted labels."""
        return not self.outputs[0].numeric

    @property
    def models(self) -> dict[str, list[Column]]:
        """The outputs by the model's name. A model may have a column for each class."""
        if self.task == "multilabel" or (self.task == "multiclass" and not self.hard):
            return {self.outputs[0].flag.removeprefix("--"): self.outputs}
        return {column.name or "score": [column] for column in self.outputs}

    @property
    def extras(self) -> list[Column]:
        return [*self.weights, *self.cluster, *self.group, *self.by]


def asked_columns(args: Namespace) -> Columns:
    """Labels and outputs that the flags do not name are one column without a name."""

    def of(flag: str, numeric: bool = False) -> list[Column]:
        given = vars(args).get(flag)
        names = [given] if isinstance(given, str) else given or []
        return [Column(f"--{flag}", name, numeric) for name in names]

    numeric = args.command == "regression"
    labels = of("label", numeric) or [Column("--label", None, numeric, TRUTHS)]
    return Columns(
        task=args.command,
        labels=labels if args.files else [],
        outputs=of("prediction") or of("score", True) or [Column("--score", None, True, OUTPUTS)],
        weights=of("weights", numeric=True),
        cluster=of("cluster"),
        group=of("group"),
        by=of("by"),
        key=of("key"),
    )


def found_columns(asked: Columns, predictions: Source, truth: Source) -> tuple[Columns, str]:
    """Names what the flags left out, and gives a matrix's columns in place of its name.

    Also returns the flags that were filled in, as a user would type them.
    """
    picked = []

    def found(columns: list[Column], source: Source, others: list[Column]) -> list[Column]:
        if columns and columns[0].name is None:
            taken = {index for other in others for index in _indices(source, other)}
            alone = truth is not predictions or not asked.labels
            columns = [pick(source, columns[0], asked.task, taken, alone)]
            if columns[0].name:
                picked.append(f"{columns[0].flag} {quoted(columns[0].name)}")
        if columns and columns[0].flag == "--label" and asked.task != "multilabel":
            return columns
        return [own for column in columns for own in _expanded(source, column)]

    # A column may hold both the labels and the slices, so --by takes none.
    others = [*asked.key, *asked.weights, *asked.cluster, *asked.group]
    shared = truth is predictions
    labels = found(asked.labels, truth, others + asked.outputs * shared)
    outputs = found(asked.outputs, predictions, others + labels * shared)
    return replace(asked, labels=labels, outputs=outputs), " ".join(picked)


def check_pairs(columns: Columns, classes: list[str] | None) -> None:
    """Refuses outputs that cannot be one column a class or label."""
    count, flag = len(columns.outputs), columns.outputs[0].flag
    if columns.task == "multilabel":
        partner, expected = "--label", len(columns.labels)
    elif columns.task != "multiclass" or columns.hard:
        return
    elif count == 1:
        raise UsageError("--score needs one column a class; for predicted labels use --prediction")
    else:
        partner, expected = "--classes", len(classes) if classes else count
    if count != expected:
        raise UsageError(f"{partner} names {expected} and {flag} {count}; they go in pairs")


def _expanded(source: Source, column: Column) -> list[Column]:
    """A matrix's columns, or else the column itself."""
    if column.name not in source.matrices or source.named(column.name):
        return [column]
    return [replace(column, name=name) for name in source.matrices[column.name]]


def _indices(source: Source, column: Column) -> list[int]:
    if column.name is None:
        return []
    named = [i for own in _expanded(source, column) for i in source.named(str(own.name))]
    position = column.position(source.width)
    return named or ([] if position is None else [position])
