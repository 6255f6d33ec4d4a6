"""Exact metrics of rows that come in batches."""

import dataclasses
import os
import pickle
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core, _tasks
from ._arrays import as_array, column_names
from ._batches import as_rows, by_row
from ._communicator import Communicator
from ._comparison import Comparison
from ._core import InputError
from ._devices import Exporter, Stream, capsule, exporter, on_gpu, stream_of
from ._intervals import Bootstrap, DeLong
from ._labels import unit_ids
from ._report import Report
from ._run import Backend, Missing, Progress, clusters_of, progress_for, warn_of_undefined
from ._vocabulary import Vocabulary

_EXTRAS = ("weights", "by", "group", "cluster")


class Accumulator:
    """Takes rows in batches, and gives what one call on all of them would.

    It copies what it keeps: sums where the metrics allow, and otherwise the rows. The options are
    those of the task's own function, less the arrays, which come with each batch.

    Args:
        task: "binary", "multiclass", "multilabel" or "regression".
        ci: The intervals that `compute` gives. Giving it here keeps the rows, which they need.
        class_axis: The axis of the classes, labels or outputs in batches of more than two
            dimensions. By default it is found from the shapes, or is 1.
    """

    def __init__(
        self,
        task: _tasks.Task,
        *,
        metrics: Iterable[str] | None = None,
        missing: Missing = "error",
        ci: Bootstrap | DeLong | None = None,
        sketch: bool | None = None,
        class_axis: int | None = None,
        backend: Backend = "auto",
        threads: int | None = None,
        **options: Any,
    ) -> None:
        if given := [name for name in _EXTRAS if name in options]:
            raise InputError(f"{given[0]} has a value a row; give it to update()")
        _tasks.check_options(task, options)
        if clusters_of(ci) is not None:
            raise InputError("cluster has a value a row; give it to update()")
        self._vocabulary = Vocabulary()
        if (classes := options.pop("classes", None)) is not None:
            self._vocabulary.classes = _tasks.class_list(classes)
        if options.get("curves") is not None:
            options["curves"] = _tasks.listed(options["curves"])
        # A data frame's columns may yet name the classes, and the core is then made again.
        self._unnamed: tuple[Any, ...] | None = (
            task,
            options,
            None if metrics is None else _tasks.listed(metrics),
            missing,
            ci,
            sketch,
        )
        self._class_axis = class_axis
        self._place = (backend, threads)
        self._attach(self._new_core(self._vocabulary.classes))

    def _new_core(self, classes: list[Any] | None) -> _core.Accumulator:
        assert self._unnamed is not None
        task, options, *shared = self._unnamed
        own = _tasks.streaming_options(task, options, classes, self._vocabulary.labels.id_of)
        return _core.Accumulator.make((task, own, *shared), *self._place)

    def _attach(self, core: _core.Accumulator) -> None:
        self._core = core
        self._facts = core.describe()
        self._task: str = self._facts["task"]
        self._stream = Stream()
        self._export: Exporter | None = None
        self._takes_plain_arrays = False

    def _learn_classes(self, classes: list[Any] | None) -> None:
        if classes and self._unnamed and not self._vocabulary.classes and not self.rows:
            core = self._new_core(classes)
            for _ in range(self.batches):
                core.update(np.empty(0), {"": np.empty(0)}, None, None, False)
            self._attach(core)
            self._vocabulary.classes = classes

    @property
    def task(self) -> str:
        return self._task

    @property
    def rows(self) -> int:
        """Every row that was given, whether or not it is evaluated."""
        return self._core.rows()

    @property
    def batches(self) -> int:
        return self._core.batches()

    @property
    def nbytes(self) -> int:
        """The size of the state, without spare room or scratch."""
        return self._core.bytes()

    def __repr__(self) -> str:
        return f"<Accumulator of {self.rows:,} {self._task} rows in {self.nbytes:,} bytes>"

    def update(
        self,
        y_true: Any,
        y_pred: Any,
        weights: Any = None,
        *,
        group: Any = None,
        by: Any = None,
        cluster: Any = None,
    ) -> None:
        """Add a batch of any shape. To compare models, `y_pred` maps their names to predictions.

        The other arrays have a value for each row, or for each entry of the first axis. A batch
        that is refused changes nothing. With GPU arrays this only queues work on their library's
        current stream, and `compute` reports any bad values. Messages number the batches from 0.
        """
        given = (weights, by, group, cluster)
        try:
            if self._takes_plain_arrays and _are_plain(y_true, y_pred, given):
                self._core.update(y_true, {"": y_pred}, None, None, False)
            else:
                self._update(y_true, y_pred, given)
        except InputError as error:
            message = self._vocabulary.labels.restore(str(error), '"')
            prefix = "" if message.startswith("batch ") else f"batch {self.batches}: "
            raise InputError(prefix + message) from None

    def _update(self, y_true: Any, y_pred: Any, given: tuple[Any, ...]) -> None:
        models = _tasks.checked_models(y_pred) if isinstance(y_pred, Mapping) else {"": y_pred}
        kinds: dict[str, bool] = {}
        truth, models = self._encode(y_true, models, kinds)
        extras = [
            self._encode_extra(name, own, kinds) for name, own in zip(_EXTRAS, given, strict=True)
        ]
        if len(truth.shape) != 1 or any(len(own.shape) != 1 for own in models.values()):
            classes = self._vocabulary.classes and len(self._vocabulary.classes)
            for name, own in models.items():
                flat, models[name], rows = as_rows(
                    self._task, truth, own, self._class_axis, classes or None
                )
            truth = flat
            extras = [
                own if own is None else by_row(own, rows, name)
                for name, own in zip(_EXTRAS, extras, strict=True)
            ]
        if truth.shape[0] == 0:
            kinds.clear()
        self._vocabulary.check_kinds(kinds)
        self._hand_over([truth, *models.values(), *extras], list(models))
        self._vocabulary.is_text |= kinds
        self._takes_plain_arrays = truth.shape[0] > 0 and not kinds.get("y_true")

    def _encode(
        self, y_true: Any, models: Mapping[str, Any], kinds: dict[str, bool]
    ) -> tuple[Any, dict[str, Any]]:
        """Arrays of numbers, still in their own shapes and libraries."""
        vocabulary, ignore = self._vocabulary, self._facts.get("ignore")
        if self._task in ("multilabel", "regression"):
            truth = as_array(y_true, "y_true")
        else:
            truth = vocabulary.encode(y_true, "y_true", ignore, kinds)
        if self._task.startswith("multi"):
            frames = [y_true, *models.values()] if self._task == "multilabel" else models.values()
            if frame := next(filter(None, map(column_names, frames)), None):
                if self._task == "multilabel":
                    self._learn_classes(frame)
                    truth = as_array(_tasks.aligned({"": y_true}, vocabulary.classes)[""], "y_true")
                elif len(frame) > 1:
                    self._learn_classes(_tasks.score_classes(frame, kinds.get("y_true", False)))
                known = vocabulary.classes or ()
                models = _tasks.aligned(models, list(known) if set(known) == set(frame) else frame)
        if self._task != "multiclass":
            base = "y_pred" if self._task == "regression" else "y_score"
            return truth, {
                name: as_array(own, _tasks.argument(base, name)) for name, own in models.items()
            }
        predictions = {}
        for name, values in models.items():
            argument = _tasks.argument("y_pred", name)
            own_kind: dict[str, bool] = {}
            own = predictions[name] = vocabulary.encode(values, argument, None, own_kind)
            are_labels = len(own.shape) <= len(truth.shape) and tuple(own.shape) == tuple(
                truth.shape
            )
            if are_labels and own.shape[:1] != (0,):
                _tasks.check_same_kind(kinds.get("y_true"), own_kind.get(argument), argument)
        return truth, predictions

    def _encode_extra(self, name: str, values: Any, kinds: dict[str, bool]) -> Any:
        if values is None:
            return None
        if name == "by":
            return self._vocabulary.encode(values, name, None, kinds)
        return as_array(values, name) if name == "weights" else unit_ids(values, name, as_array)

    def _hand_over(self, arrays: list[Any], models: list[str]) -> None:
        """On the arrays' own stream, whatever later overwrites or frees them waits for the copy."""
        streams = {
            i: stream_of(own) for i, own in enumerate(arrays) if own is not None and on_gpu(own)
        }
        stream = next(filter(None, streams.values()), self._stream)
        current = {i for i, own in streams.items() if own and own.handle == stream.handle}
        truth, *rest = (
            own
            if own is None or type(own) is np.ndarray
            else capsule(own, stream.handle, i in current)
            for i, own in enumerate(arrays)
        )
        try:
            self._core.update(
                truth,
                dict(zip(models, rest, strict=False)),
                tuple(rest[len(models) :]),
                stream.handle,
                len(current) < len(streams),
            )
        finally:
            self._stream = stream
        if streams and self._export is None:
            self._export = exporter(arrays[i] for i in streams)

    def merge(self, other: "Accumulator") -> "Accumulator":
        """Append the rows of an accumulator with the same options, and return this one."""
        if not isinstance(other, Accumulator):
            raise InputError(f"other is a {type(other).__name__}; it must be an Accumulator")
        self._learn_classes(other._vocabulary.classes)
        other._learn_classes(self._vocabulary.classes)
        vocabulary = self._vocabulary.joined([other._vocabulary])
        try:
            self._core.merge(other._core)
        except InputError as error:
            raise InputError(vocabulary.labels.restore(str(error), '"')) from None
        self._vocabulary = vocabulary
        self._export = self._export or other._export
        self._takes_plain_arrays = False
        return self

    def reset(self) -> None:
        """Forget the rows, and keep the memory for the next ones."""
        self._core.reset()
        self._vocabulary.is_text = {}
        self._export = None
        self._takes_plain_arrays = False

    def compute(
        self,
        *,
        ci: Bootstrap | DeLong | None = None,
        progress: Progress = None,
        communicator: Communicator | None = None,
    ) -> Any:
        """The `Report` of the rows so far, or the `Comparison` if they were of named models.

        Args:
            ci: Replaces the accumulator's own. It needs the rows, which are kept if that was given
                or if the metrics need them.
            communicator: Makes the call collective: every rank gets the result for all ranks'
                rows, or an exception.
        """
        vocabulary = self._vocabulary if communicator is None else self._meet(communicator, ci)
        cluster = clusters_of(ci)
        resampled = self._facts["resampled"] if ci is None else isinstance(ci, Bootstrap)
        try:
            with progress_for(resampled, progress) as callback:
                models, (reports, *differences) = self._core.compute(
                    ci, cluster, vocabulary.labels.ordered(), communicator, callback
                )
        except InputError as error:
            raise InputError(vocabulary.labels.restore(str(error), '"')) from None

        settings = {name: self._facts[name] for name in self._facts.keys() & {"positive", "ignore"}}
        for model, report in zip(models, reports, strict=True):
            vocabulary.restore(report, settings)
            if self._export and "curves" in report:
                report["export"] = self._export
            warn_of_undefined(report, model, self._facts["by_default"], stacklevel=3)
        if models == [""]:
            return Report(reports[0])
        for own in differences:
            vocabulary.restore_differences(own)
        return Comparison(dict(zip(models, map(Report, reports), strict=True)), *differences)

    def _meet(self, communicator: Communicator, ci: object) -> Vocabulary:
        """All the ranks' names. What Python checks afterwards fails on every rank or on none."""
        wanted = (
            dataclasses.replace(ci, cluster=ci.cluster is not None)
            if isinstance(ci, Bootstrap)
            else ci
        )
        try:
            own = pickle.dumps((repr(wanted), self._vocabulary))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            own = pickle.dumps((f"unknown, as its labels cannot be sent ({error})", None))
        sent = np.frombuffer(bytearray(own), np.uint8)
        cards = [pickle.loads(message.data) for message in communicator.all_gather(sent)]
        for rank, (its_ci, names) in enumerate(cards):
            if its_ci != cards[0][0] or names is None:
                raise InputError(f"rank {rank}: ci is {its_ci}, and on rank 0 it is {cards[0][0]}")
        if isinstance(wanted, Bootstrap) and wanted.cluster:
            raise InputError("over several ranks, cluster must come with each batch")
        vocabulary = Vocabulary().joined(names for _, names in cards)
        self._learn_classes(vocabulary.classes)
        return vocabulary

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint that any backend reads. The file is replaced at once or not at all."""
        self._core.save(path, self._vocabulary.to_notes(class_axis=self._class_axis))

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, backend: Backend = "auto", threads: int | None = None
    ) -> "Accumulator":
        core = _core.Accumulator.load(path, backend, threads)
        self = cls.__new__(cls)
        self._vocabulary, stored = Vocabulary.from_notes(core.notes())
        self._class_axis = stored.get("class_axis")
        self._unnamed = None
        self._place = (backend, threads)
        self._attach(core)
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        backend, threads = self._place
        return (
            self._core.to_bytes(""),
            self._vocabulary,
            self._unnamed,
            self._class_axis,
            backend,
            threads,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        checkpoint, vocabulary, self._unnamed, self._class_axis, backend, threads = state
        self._vocabulary = Vocabulary().joined([vocabulary])
        # A state from a GPU also opens where there is none.
        usable = backend != "cuda" or "cuda" in _core.info()["backends"]
        self._place = (backend if usable else "auto", threads)
        self._attach(_core.Accumulator.from_bytes(checkpoint, *self._place))


def _are_plain(y_true: Any, y_pred: Any, extras: tuple[Any, ...]) -> bool:
    """Whether the core reads the batch as it is."""
    return (
        type(y_true) is type(y_pred) is np.ndarray
        and y_true.ndim == y_pred.ndim == 1
        and y_true.dtype in _PLAIN
        and y_pred.dtype in _PLAIN
        and extras[0] is extras[1] is extras[2] is extras[3] is None
    )


_PLAIN = frozenset(map(np.dtype, "?bBhHiIlLefd"))
