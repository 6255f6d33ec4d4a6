"""Feeds the batches to an accumulator."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import cumetrics as cm

from .ids import Ids
from .inputs import Inputs
from .messages import UsageError
from .progress import with_progress
from .reader import Batch
from .rephrase import rephrase
from .slices import slice_keys
from .targets import Targets


def accumulate(
    inputs: Inputs, targets: Targets, options: dict[str, Any]
) -> cm.Report | cm.Comparison:
    """`options` are the library's, less those that name labels."""
    columns = inputs.columns
    ids = {name: Ids(c) for name in ("group", "cluster") for c in getattr(columns, name)}

    def update(accumulator: cm.Accumulator, batch: Batch) -> None:
        y_true, predictions = targets.arrays(batch)
        models = dict(zip(columns.models, predictions, strict=True))
        accumulator.update(
            y_true,
            models if len(models) > 1 else predictions[0],
            next(map(batch.numbers, columns.weights), None),
            by=slice_keys(batch, columns.by),
            **{name: own.of(batch) for name, own in ids.items()},
        )

    with closing(with_progress(inputs.batches(), inputs.fraction_read)) as read:
        batches = targets.understood(read)
        batch, number = next(batches), 0
        try:
            accumulator = cm.Accumulator(columns.task, **options, **targets.options())
            update(accumulator, batch)
            for batch in batches:
                number += 1
                update(accumulator, batch)
            with warnings.catch_warnings():
                # The report gives the reason beside each undefined value.
                warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
                result: cm.Report | cm.Comparison = accumulator.compute()
                return result
        except cm.InputError as error:
            message = str(error).removeprefix(f"batch {number}: ")
            # A GPU reports bad values at the end, when only the last batch is still at hand.
            at_hand = batch if number == 0 or message != str(error) else None
            partial = number > 0 or _has_more(batches)
            raise UsageError(rephrase(message, columns, at_hand, partial)) from None


def _has_more(batches: Iterator[Batch]) -> bool:
    try:
        return next(batches, None) is not None
    except UsageError:
        return True
