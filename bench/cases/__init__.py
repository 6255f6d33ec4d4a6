"""The comparison's cases by name. Each yields rows, and its docstring is its line of help."""

from collections.abc import Callable, Iterator

from harness.scale import Scale
from harness.table import Row

from . import (
    bootstrap,
    command_line,
    confusion,
    cuda,
    memory,
    ranking,
    regression,
    segments,
    stand_in,
    streaming,
)

CASES: dict[str, Callable[[Scale], Iterator[Row]]] = {
    "auc": ranking.auc,
    "ranking": ranking.five_metrics,
    "roc": ranking.roc,
    "small-auc": ranking.small_auc,
    "f1": confusion.f1,
    "small-f1": confusion.small_f1,
    "regression": regression.errors,
    "stand-in": stand_in.large,
    "small-stand-in": stand_in.small,
    "macro-f1": segments.macro_f1,
    "confusion-matrix": segments.confusion_matrix,
    "one-vs-rest": segments.one_vs_rest,
    "multilabel-ap": segments.multilabel_ap,
    "group-auc": segments.group_auc,
    "sliced-auc": segments.sliced_auc,
    "class-memory": segments.class_memory,
    "bootstrap": bootstrap.auc,
    "bootstrap-costs": bootstrap.costs,
    "small-bootstrap": bootstrap.small_auc,
    "auc-memory": memory.auc,
    "bootstrap-memory": memory.bootstrap,
    "epoch": streaming.epoch,
    "float16-stream": streaming.float16_stream,
    "rank-memory": streaming.rank_memory,
    "command-line": command_line.auc,
    "cuda-ranking": cuda.ranking,
    "cuda-sums": cuda.sums,
    "cuda-upload": cuda.upload,
    "cuda-bootstrap": cuda.bootstrap,
    "cuda-memory": cuda.memory,
    "cuda-update": streaming.update,
}
