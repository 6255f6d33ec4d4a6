"""Each task's own arguments, as the core takes them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._arrays import column_names, numeric, plain
from ._core import InputError
from ._labels import Coded, binary_labels, check_kind, coded, in_order, recoded, unit_ids

Models = Mapping[str, Any]
Names = Iterable[str] | None


class Prepared(NamedTuple):
    task: str
    y_true: object
    models: dict[str, object]
    own: tuple[object, ...]
    # What the report records as the user wrote it.
    settings: dict[str, object]
    # What the core's class numbers stand for, if they are not the labels themselves.
    class_names: list[Any] | None = None


def listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _argument(base: str, model: str) -> str:
    return f'{base}["{model}"]' if model else base


def _numeric(models: Models, base: str) -> dict[str, object]:
    return {name: numeric(values, _argument(base, name)) for name, values in models.items()}


def _aligned(models: Models, names: list[Any] | None) -> Models:
    """Data frames that have exactly these columns, in this order."""

    def reordered(values: Any) -> Any:
        own = column_names(values)
        if names is None or own is None or own == names or set(own) != set(names):
            return values
        return values.select(names) if hasattr(values, "select") else values[names]

    return {model: reordered(values) for model, values in models.items()}


def binary(
    y_true: object,
    models: Models,
    curves: Names = None,
    positive: object = None,
    ignore: object = None,
    threshold: float | None = None,
    logits: bool = False,
    group: object = None,
) -> Prepared:
    labels, positive_code, ignore_code, names = binary_labels(y_true, positive, ignore)
    groups = None if group is None else unit_ids(group, "group")
    curves = [] if curves is None else listed(curves)
    own = (curves, positive_code, ignore_code, threshold, bool(logits), names, groups)
    settings = {"positive": 1 if positive is None else plain(positive), "ignore": plain(ignore)}
    return Prepared("binary", labels, _numeric(models, "y_score"), own, settings)


def _score_classes(frame: list[Any], labels: object) -> list[Any] | None:
    """Column names are the classes if they are of the labels' kind; "0" and "1" are numbers."""
    if isinstance(labels, Coded):
        return frame
    try:
        return [int(name) if isinstance(name, str) else name for name in frame]
    except ValueError:
        return None


def multiclass(
    y_true: object,
    models: Models,
    curves: Names = None,
    classes: Iterable[Any] | None = None,
    ignore: object = None,
    logits: bool = False,
    confusion_matrix: bool | None = None,
) -> Prepared:
    labels = coded(y_true, "y_true")
    frame = next(filter(None, map(column_names, models.values())), None)
    given = None if classes is None else [plain(label) for label in classes]
    if given == []:
        raise InputError("classes is empty")
    models = _aligned(models, given or frame)
    if given is None and frame is not None and len(frame) > 1:
        given = _score_classes(frame, labels)
    predictions = {
        name: coded(values, _argument("y_pred", name)) for name, values in models.items()
    }
    settings = {"ignore": plain(ignore)}
    names = None
    if isinstance(labels, Coded):
        texts = [values for values in predictions.values() if isinstance(values, Coded)]
        if given is None and len(texts) < len(predictions):
            raise InputError(
                "y_true is text and y_pred is numbers; give the labels of the score columns "
                "with classes=..."
            )
        found = in_order(name for values in (labels, *texts) for name in values.names)
        if ignore is not None:
            check_kind(ignore, found, "ignore")
        if given and not set(given) & set(found):
            check_kind(given[0], found, "classes")
        names = list(dict.fromkeys([*(given or ()), *found, *([] if ignore is None else [ignore])]))
        numbers = {name: number for number, name in enumerate(names)}
        for model, values in predictions.items():
            if isinstance(values, Coded):
                predictions[model] = recoded(values, numbers)
            elif np.shape(models[model])[1:] in ((), (1,)):
                raise InputError(f"y_true is text, but {_argument('y_pred', model)} is numbers")
        labels, ignore = recoded(labels, numbers), numbers.get(ignore)
        given = given and [numbers[name] for name in given]
    elif any(isinstance(values, Coded) for values in predictions.values()):
        raise InputError("y_true is numbers, but y_pred is text")
    elif any(isinstance(label, str) for label in given or ()):
        raise InputError(
            "y_true is numbers, but classes is text; to give the numbers names, "
            "pass y_true as cm.Coded(y_true, classes)"
        )
    curves = [] if curves is None else listed(curves)
    own = (curves, given or (), ignore, bool(logits), [*map(str, names or ())], confusion_matrix)
    return Prepared("multiclass", labels, predictions, own, settings, names)


def multilabel(
    y_true: object,
    models: Models,
    curves: Names = None,
    classes: Iterable[Any] | None = None,
    threshold: float | None = None,
    logits: bool = False,
) -> Prepared:
    frames = filter(None, map(column_names, (y_true, *models.values())))
    order = next(frames, None)
    names = order if classes is None else [plain(name) for name in classes]
    if names == []:
        raise InputError("classes is empty")
    if names is not None and len(set(map(str, names))) < len(names):
        raise InputError("classes has a name more than once")
    models = _aligned(models, order)
    curves = [] if curves is None else listed(curves)
    own = (curves, threshold, bool(logits), [*map(str, names or ())])
    return Prepared(
        "multilabel", numeric(y_true, "y_true"), _numeric(models, "y_score"), own, {}, names
    )


def regression(y_true: object, models: Models) -> Prepared:
    return Prepared("regression", numeric(y_true, "y_true"), _numeric(models, "y_pred"), (), {})
