"""Each task's own arguments, as the core takes them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import column_names, numeric, plain
from ._core import InputError
from ._labels import Coded, binary_labels, check_kind, coded, in_order, recoded, unit_ids

Task = Literal["binary", "multiclass", "multilabel", "regression"]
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
    group: object = None
    # The arrays as they came, whose device the curves go to.
    given: tuple[object, ...] = ()


def listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def argument(base: str, model: str) -> str:
    return f'{base}["{model}"]' if model else base


def class_list(classes: Iterable[Any]) -> list[Any]:
    if not (given := [plain(label) for label in classes]):
        raise InputError("classes is empty")
    return given


def _column_texts(names: list[Any] | None) -> list[str]:
    texts = [*map(str, names or ())]
    if len(set(texts)) < len(texts):
        raise InputError("classes has a name more than once")
    return texts


def check_same_kind(truth_is_text: bool | None, is_text: bool | None, name: str) -> None:
    """For hard labels; None is a kind that is not known."""
    if {truth_is_text, is_text} == {True, False}:
        truth, other = ("text", "numbers") if truth_is_text else ("numbers", "text")
        raise InputError(f"y_true is {truth}, but {name} is {other}")


def checked_models(models: Any) -> Models:
    if not hasattr(models, "items") or not all(isinstance(name, str) for name in models):
        raise InputError("models must map each model's name, as text, to its predictions")
    if len(models.keys()) == 0:
        raise InputError("models is empty; there is nothing to compare")
    return dict(models.items())


def _numeric(models: Models, base: str) -> dict[str, object]:
    return {name: numeric(values, argument(base, name)) for name, values in models.items()}


def aligned(models: Models, names: list[Any] | None) -> Models:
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
    own = (curves, positive_code, ignore_code, threshold, bool(logits), names)
    settings = {"positive": 1 if positive is None else plain(positive), "ignore": plain(ignore)}
    return Prepared(
        "binary",
        labels,
        _numeric(models, "y_score"),
        own,
        settings,
        None,
        groups,
        (*models.values(), y_true),
    )


def score_classes(frame: list[Any], labels_are_text: bool) -> list[Any] | None:
    """Column names are the classes if they are of the labels' kind; "0" and "1" are numbers."""
    if labels_are_text:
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
    given = None if classes is None else class_list(classes)
    models = aligned(models, given or frame)
    if given is None and frame is not None and len(frame) > 1:
        given = score_classes(frame, isinstance(labels, Coded))
    predictions = {name: coded(values, argument("y_pred", name)) for name, values in models.items()}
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
                check_same_kind(True, False, argument("y_pred", model))
        labels, ignore = recoded(labels, numbers), numbers.get(ignore)
        given = given and [numbers[name] for name in given]
    elif any(isinstance(values, Coded) for values in predictions.values()):
        check_same_kind(False, True, "y_pred")
    elif any(isinstance(label, str) for label in given or ()):
        raise InputError(
            "y_true is numbers, but classes is text; to give the numbers names, "
            "pass y_true as cm.Coded(y_true, classes)"
        )
    curves = [] if curves is None else listed(curves)
    own = (curves, given or (), ignore, bool(logits), [*map(str, names or ())], confusion_matrix)
    return Prepared(
        "multiclass", labels, predictions, own, settings, names, None, (*models.values(), y_true)
    )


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
    names = order if classes is None else class_list(classes)
    models = aligned(models, order)
    curves = [] if curves is None else listed(curves)
    own = (curves, threshold, bool(logits), _column_texts(names))
    return Prepared(
        "multilabel",
        numeric(y_true, "y_true"),
        _numeric(models, "y_score"),
        own,
        {},
        names,
        None,
        (*models.values(), y_true),
    )


def regression(y_true: object, models: Models) -> Prepared:
    return Prepared("regression", numeric(y_true, "y_true"), _numeric(models, "y_pred"), (), {})


BY_NAME: dict[str, Callable[..., Prepared]] = {
    "binary": binary,
    "multiclass": multiclass,
    "multilabel": multilabel,
    "regression": regression,
}


def check_options(task: str, options: Mapping[str, Any]) -> None:
    if task not in BY_NAME:
        raise InputError(f"task is {task!r}; it must be one of {list(BY_NAME)}")
    own = BY_NAME[task].__annotations__.keys() - {"y_true", "models", "return"}
    if unknown := [name for name in options if name not in own]:
        raise InputError(f"{unknown[0]} is not for a {task} task")


def streaming_options(
    task: str, options: Mapping[str, Any], classes: list[Any] | None, id_of: Callable[[Any], Any]
) -> tuple[object, ...]:
    """`Prepared.own` before any label has been seen; `id_of` gives each label its number."""
    curves, logits = options.get("curves") or [], bool(options.get("logits"))
    positive, ignore = (id_of(plain(options.get(name))) for name in ("positive", "ignore"))
    if task == "binary":
        return (curves, positive, ignore, options.get("threshold"), logits, [])
    if task == "multiclass":
        ids = [*map(id_of, classes or ())]
        return (curves, ids, ignore, logits, [], options.get("confusion_matrix"))
    if task == "multilabel":
        return (curves, options.get("threshold"), logits, _column_texts(classes))
    return ()
