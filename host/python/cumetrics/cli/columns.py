"""The columns that the flags ask for."""

from argparse import Namespace
from dataclasses import dataclass

from .reader import Column


@dataclass(frozen=True)
class Columns:
    """Each list is empty where its flag was left out."""

    labels: list[Column]
    #: Scores or predicted labels, by the model's name. A model may have a column for each class.
    models: dict[str, list[Column]]
    weights: list[Column]
    cluster: list[Column]
    group: list[Column]
    by: list[Column]

    def all(self) -> list[Column]:
        lists = (self.labels, *self.models.values(), self.weights, self.cluster, self.group)
        return [column for columns in (*lists, self.by) for column in columns]


def chosen_columns(args: Namespace) -> Columns:
    def of(flag: str, numeric: bool = False) -> list[Column]:
        given = vars(args).get(flag)
        names = [given] if isinstance(given, str) else given or []
        return [Column(f"--{flag}", name, numeric) for name in names]

    outputs = of("prediction") or of("score", numeric=True) or [Column("--score", None, True)]
    if args.command == "multilabel" or (args.command == "multiclass" and args.score):
        models = {outputs[0].flag.removeprefix("--"): outputs}
    else:
        models = {column.name or "score": [column] for column in outputs}
    numeric = args.command == "regression"
    return Columns(
        labels=(of("label", numeric) or [Column("--label", None, numeric)]) if args.files else [],
        models=models,
        weights=of("weights", numeric=True),
        cluster=of("cluster"),
        group=of("group"),
        by=of("by"),
    )
