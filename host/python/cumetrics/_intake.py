"""From a batch as the user has it to arrays of numbers, with one row a sample."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _tasks
from ._arrays import as_array, column_names
from ._batches import as_rows, by_row
from ._labels import unit_ids
from ._vocabulary import Vocabulary

EXTRAS = ("weights", "by", "group", "cluster")


class Batch(NamedTuple):
    """The arrays are still in their own libraries, and on their own devices."""

    truth: Any
    models: dict[str, Any]
    extras: list[Any]


class Intake:
    """Reads one batch, and adds its names to the vocabulary.

    Args:
        ignore: The id of the ignored label.
        learns_classes: Whether a data frame's columns may become the vocabulary's classes.
    """

    def __init__(
        self, task: str, vocabulary: Vocabulary, ignore: Any, learns_classes: bool
    ) -> None:
        self._task = task
        self._vocabulary = vocabulary
        self._ignore = ignore
        self._learns_classes = learns_classes
        self._is_text: dict[str, bool] = {}

    def read(
        self, y_true: Any, y_pred: Any, extras: tuple[Any, ...], class_axis: int | None
    ) -> Batch:
        models = _tasks.checked_models(y_pred) if isinstance(y_pred, Mapping) else {"": y_pred}
        if self._task == "multiclass":
            truth, models = self._multiclass(y_true, models)
        else:
            truth, models = self._scored(y_true, models)
        batch = Batch(truth, models, [*map(self._extra, EXTRAS, extras)])
        if len(truth.shape) != 1 or any(len(own.shape) != 1 for own in models.values()):
            batch = self._flattened(batch, class_axis)
        if batch.truth.shape[0] > 0:
            self._vocabulary.learn_kinds(self._is_text)
        return batch

    def _labels(self, y_true: Any) -> Any:
        return self._vocabulary.encode(y_true, "y_true", self._ignore, self._is_text)

    def _column_order(self, frame: list[Any], classes: list[Any] | None) -> list[Any]:
        """How to order a frame's columns, which suggest these classes."""
        if self._learns_classes:
            self._vocabulary.classes = classes
        known = self._vocabulary.classes or []
        for order in (known, [*map(str, known)]):
            if set(order) == set(frame):
                return order
        return frame

    def _scored(self, y_true: Any, models: _tasks.Models) -> tuple[Any, dict[str, Any]]:
        if self._task == "multilabel" and (frame := _first_frame(y_true, *models.values())):
            order = self._column_order(frame, frame)
            y_true, models = _tasks.aligned({"": y_true}, order)[""], _tasks.aligned(models, order)
        if self._task == "binary":
            truth = self._labels(y_true)
        else:
            truth, self._is_text["y_true"] = as_array(y_true, "y_true"), False
        base = "y_pred" if self._task == "regression" else "y_score"
        return truth, {
            name: as_array(own, _tasks.argument(base, name)) for name, own in models.items()
        }

    def _multiclass(self, y_true: Any, models: _tasks.Models) -> tuple[Any, dict[str, Any]]:
        truth = self._labels(y_true)
        truth_is_text = self._is_text.get("y_true")
        # Without rows, it is not known whether a column "0" is for text or for a number.
        has_rows = 0 not in truth.shape
        if has_rows and (frame := _first_frame(*models.values())) and len(frame) > 1:
            classes = _tasks.score_classes(frame, bool(truth_is_text))
            models = _tasks.aligned(models, self._column_order(frame, classes))
        predictions = {}
        for name, values in models.items():
            argument = _tasks.argument("y_pred", name)
            is_text: dict[str, bool] = {}
            own = predictions[name] = self._vocabulary.encode(values, argument, None, is_text)
            if has_rows and tuple(own.shape) == tuple(truth.shape):
                _tasks.check_same_kind(truth_is_text, is_text.get(argument), argument)
        return truth, predictions

    def _extra(self, name: str, values: Any) -> Any:
        if values is None:
            return None
        if name == "by":
            return self._vocabulary.encode(values, name, None, self._is_text)
        return as_array(values, name) if name == "weights" else unit_ids(values, name, as_array)

    def _flattened(self, batch: Batch, class_axis: int | None) -> Batch:
        classes = len(self._vocabulary.classes or ()) or None
        models = {}
        for name, own in batch.models.items():
            truth, models[name], rows = as_rows(self._task, batch.truth, own, class_axis, classes)
        extras = [
            own if own is None else by_row(own, rows, name)
            for name, own in zip(EXTRAS, batch.extras, strict=True)
        ]
        return Batch(truth, models, extras)


def _first_frame(*arrays: Any) -> list[Any] | None:
    return next(filter(None, map(column_names, arrays)), None)
