"""`cumetrics binary`, `multiclass`, `multilabel` and `regression`."""

from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from typing import Any

import cumetrics as cm

from .document import printed, results_document, to_json, with_names
from .feed import accumulate
from .hard_labels import label_metrics
from .inputs import Inputs
from .messages import UsageError, printable, say
from .outputs import check_outputs, write_outputs
from .paths import Paths
from .reader import limit_threads
from .rephrase import rephrase_reasons
from .slices import note_lookalikes, slice_values
from .targets import targets_for


def evaluate(args: Namespace) -> str:
    paths = Paths.of(args)
    check_outputs(args, paths)
    if args.threads:
        limit_threads(args.threads)
    with ExitStack() as resources:
        inputs = Inputs(args, paths, resources)
        columns = inputs.columns
        options = _options(args, columns.hard)
        result = accumulate(inputs, targets_for(args, inputs), options)
    note_lookalikes(columns.by, result)
    write_outputs(args, result, paths, columns)

    found = with_names(result, partial(slice_values, columns.by), columns.hard)
    rephrase_reasons(found, columns)
    note = inputs.picked and f"using {inputs.picked}"
    if not args.json:
        return f"{printable(note)}\n\n{printed(found)}" if note else printed(found)
    if note:
        say(note)
    return to_json(results_document(found, next(iter(columns.models))))


def _options(args: Namespace, hard: bool) -> dict[str, Any]:
    options = _given(args, "metrics", "missing", "backend", "threads", "threshold", "logits")
    for flag in ("threshold", "logits", "delong", "group") if hard else ():
        if (value := vars(args).get(flag)) is not None and value is not False:
            raise UsageError(f"--{flag} needs scores; name their column with --score")
    if hard and args.command != "multiclass":
        options["metrics"] = label_metrics(args.command, args.metrics)
    # Curves of predicted labels say nothing, and the confusion matrix is drawn without a sketch.
    sketch = bool(args.plot or args.report) and not (hard and args.command == "binary")
    return options | {"ci": _interval(args), "sketch": sketch}


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    """Flags that were left out keep the library's defaults."""
    return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}


def _interval(args: Namespace) -> cm.Bootstrap | cm.DeLong | None:
    if args.bootstrap:
        settings = _given(args, "level", "method", "resampling", "stratified", "seed")
        return cm.Bootstrap(args.bootstrap, **settings)
    return cm.DeLong(**_given(args, "level")) if vars(args).get("delong") else None
