"""Exact metrics of rows that come in batches."""

import os
import threading
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _core, _tasks
from ._blueprint import Blueprint
from ._communicator import Communicator, Message, common_vocabulary
from ._comparison import Comparison
from ._core import InputError
from ._devices import Exporter, Stream, exporter, on_one_stream, plain_view
from ._intake import Batch, Intake
from ._intervals import Bootstrap, DeLong
from ._report import Report
from ._run import Backend, Missing, Progress, clusters_of, progress_for, warn_of_undefined
from ._vocabulary import Vocabulary


class Accumulator:
    """Takes rows in batches, and gives what one call on all of them would.

    It copies what it keeps: sums where the metrics allow, and otherwise the rows. The options are
    those of the task's own function, less the arrays, which come with each batch. Threads that
    share one take turns.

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
        blueprint = Blueprint(task, metrics, missing, ci, sketch, options)
        vocabulary = Vocabulary(classes=blueprint.classes)
        core = blueprint.core(vocabulary, backend, threads)
        self._begin(core, vocabulary, blueprint, class_axis, (backend, threads))

    def _begin(
        self,
        core: _core.Accumulator,
        vocabulary: Vocabulary,
        blueprint: Blueprint | None,
        class_axis: int | None,
        place: tuple[Backend, int | None],
    ) -> None:
        self._core = core
        self._facts = core.describe()
        self._vocabulary = vocabulary
        self._blueprint = blueprint
        self._class_axis = class_axis
        self._place = place
        self._lock = threading.RLock()
        self._stream = Stream()
        self._export: Exporter | None = None

    @property
    def task(self) -> str:
        return str(self._facts["task"])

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

    def __sizeof__(self) -> int:
        return super().__sizeof__() + self.nbytes

    def __repr__(self) -> str:
        return f"<Accumulator of {self.rows:,} {self.task} rows in {self.nbytes:,} bytes>"

    def _learns_classes(self) -> bool:
        return not (self._vocabulary.classes or self._blueprint is None or self.rows)

    def _core_for(self, vocabulary: Vocabulary) -> _core.Accumulator:
        """What replaces a core without rows, once the classes are known."""
        assert self._blueprint is not None
        core = self._blueprint.core(vocabulary, *self._place)
        for _ in range(self.batches):
            core.update(np.empty(0), {"": np.empty(0)}, None, None, False)
        return core

    def _core_beside(self, joined: Vocabulary) -> _core.Accumulator:
        """The core with which to meet others, who may have learnt the classes."""
        return self._core_for(joined) if joined.classes and self._learns_classes() else self._core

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
        with self._lock:
            if not (by is group is cluster is None and self._add_plain(y_true, y_pred, weights)):
                self._add(y_true, y_pred, (weights, by, group, cluster))

    def _add_plain(self, y_true: Any, y_pred: Any, weights: Any) -> bool:
        """The short way, for arrays of numbers like those of earlier rows."""
        if self._vocabulary.is_text.get("y_true", True) or self._class_axis is not None:
            return False
        stream = self._stream.handle if self._export else None
        truth = plain_view(y_true, self._facts["task"] in ("multilabel", "regression"), stream)
        predictions = None if truth is None else plain_view(y_pred, True, stream)
        extras = None if weights is None else (plain_view(weights, False, stream), None, None, None)
        if predictions is None or (extras and extras[0] is None):
            return False
        try:
            self._core.update(truth, {"": predictions}, extras, stream, False)
        except InputError as error:
            raise self._refusal(error) from None
        return True

    def _add(self, y_true: Any, y_pred: Any, extras: tuple[Any, ...]) -> None:
        vocabulary, learns = self._vocabulary, self._learns_classes()
        with vocabulary.undone_on_error():
            try:
                intake = Intake(self.task, vocabulary, self._facts.get("ignore"), learns)
                batch = intake.read(y_true, y_pred, extras, self._class_axis)
                core = self._core_for(vocabulary) if learns and vocabulary.classes else self._core
                self._hand_over(core, batch)
            except InputError as error:
                raise self._refusal(error) from None
        self._core = core

    def _refusal(self, error: InputError) -> InputError:
        prefix = "" if str(error).startswith("batch ") else f"batch {self.batches}: "
        return self._vocabulary.named(InputError(prefix + str(error)))

    def _hand_over(self, core: _core.Accumulator, batch: Batch) -> None:
        arrays = [batch.truth, *batch.models.values(), *batch.extras]
        (truth, *rest), stream, must_hold = on_one_stream(arrays, self._stream)
        models = dict(zip(batch.models, rest, strict=False))
        if stream.handle != self._stream.handle:
            # After a refusal, the core may be on either stream.
            self._stream = Stream(stream.handle, (stream, self._stream))
        core.update(truth, models, tuple(rest[len(models) :]), stream.handle, must_hold)
        self._stream = stream
        self._export = self._export or exporter([*batch.models.values(), batch.truth])

    def merge(self, other: "Accumulator") -> "Accumulator":
        """Append the rows of an accumulator with the same options, and return this one."""
        if not isinstance(other, Accumulator):
            raise InputError(f"other is a {type(other).__name__}; it must be an Accumulator")
        first, second = sorted((self, other), key=id)
        with first._lock, second._lock:
            vocabulary = self._vocabulary.copy()
            vocabulary.add(other._vocabulary)
            core = self._core_beside(vocabulary)
            try:
                core.merge(other._core_beside(vocabulary))
            except InputError as error:
                raise vocabulary.named(error) from None
            self._core, self._vocabulary = core, vocabulary
            self._export = self._export or other._export
        return self

    def reset(self) -> None:
        """Forget the rows, and keep the memory for the next ones."""
        with self._lock:
            self._core.reset()
            self._vocabulary.forget_rows()
            self._export = None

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
        return self._warned(self._result(ci, progress, communicator))

    def _result(
        self, ci: Bootstrap | DeLong | None, progress: Progress, communicator: Communicator | None
    ) -> Report | Comparison:
        resampled = self._facts["resampled"] if ci is None else isinstance(ci, Bootstrap)
        with self._lock, progress_for(resampled, progress) as callback:
            vocabulary = self._vocabulary
            if communicator is not None:
                vocabulary = common_vocabulary(communicator, vocabulary, ci)
            try:
                models, (reports, *differences) = self._core_beside(vocabulary).compute(
                    ci, clusters_of(ci), vocabulary.labels.ordered(), communicator, callback
                )
            except InputError as error:
                raise vocabulary.named(error) from None
            for report in reports:
                vocabulary.restore(report, self._facts)
                if self._export and "curves" in report:
                    report["export"] = self._export
            for own in differences:
                vocabulary.restore_differences(own)
        if models == [""]:
            return Report(reports[0])
        return Comparison(dict(zip(models, map(Report, reports), strict=True)), *differences)

    def _warned(self, result: Report | Comparison) -> Report | Comparison:
        """The warnings point at the caller's caller."""
        for model, report in result._displayed()[0].items():
            warn_of_undefined(report._fields, model, self._facts["by_default"], stacklevel=4)
        return result

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint that any backend reads. The file is replaced at once or not at all."""
        with self._lock:
            self._core.save(path, self._notes())

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, backend: Backend = "auto", threads: int | None = None
    ) -> "Accumulator":
        return cls._around(_core.Accumulator.load(path, backend, threads), (backend, threads))

    def _to_bytes(self) -> Message:
        with self._lock:
            checkpoint: Message = self._core.to_bytes(self._notes())
        return checkpoint

    @classmethod
    def _from_bytes(cls, checkpoint: Message) -> "Accumulator":
        return cls._around(_core.Accumulator.from_bytes(checkpoint, "auto", None), ("auto", None))

    def _notes(self) -> str:
        return self._vocabulary.to_notes(class_axis=self._class_axis)

    @classmethod
    def _around(cls, core: _core.Accumulator, place: tuple[Backend, int | None]) -> "Accumulator":
        vocabulary, stored = Vocabulary.from_notes(core.notes())
        self = cls.__new__(cls)
        self._begin(core, vocabulary, None, stored.get("class_axis"), place)
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            checkpoint, vocabulary = self._core.to_bytes(""), self._vocabulary.copy()
        return checkpoint, vocabulary, self._blueprint, self._class_axis, self._place

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        checkpoint, vocabulary, blueprint, class_axis, (backend, threads) = state
        # A state from a GPU also opens where there is none.
        if backend == "cuda" and "cuda" not in _core.info()["backends"]:
            backend = "auto"
        core = _core.Accumulator.from_bytes(checkpoint, backend, threads)
        self._begin(core, vocabulary, blueprint, class_axis, (backend, threads))
