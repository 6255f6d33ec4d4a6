"""Feeds the batches to an accumulator."""

import re
import warnings
from contextlib import closing
from itertools import chain
from typing import Any

import cumetrics as cm

from .collected import Collected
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

    def arrays(batch: Batch) -> dict[str, Any]:
        y_true, predictions = targets.arrays(batch)
        models = dict(zip(columns.models, predictions, strict=True))
        return {
            "y_true": y_true,
            "y_pred": models if len(models) > 1 else predictions[0],
            "weights": next(map(batch.numbers, columns.weights), None),
            "by": slice_keys(batch, columns.by),
        } | {name: own.of(batch) for name, own in ids.items()}

    with closing(with_progress(inputs.batches(), inputs.fraction_read)) as read:
        batches = targets.understood(read)
        batch, number = next(batches), 0
        try:
            accumulator = Collected(columns.task, **options, **targets.options())
            for number, batch in enumerate(chain([batch], batches)):  # noqa: B007, B020
                accumulator.update(**arrays(batch))
            with warnings.catch_warnings():
                # The report gives the reason beside each undefined value.
                warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
                return accumulator.compute()
        except cm.InputError as error:
            message = re.sub(rf"^batch {number}: ", "", str(error))
            at_hand = batch if number == 0 or message != str(error) else None
            raise UsageError(rephrase(message, columns, at_hand, number > 0)) from None
