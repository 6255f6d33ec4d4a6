"""An accumulator behind torchmetrics' interface."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import torch
import torchmetrics

from .. import _tasks
from .._accumulator import Accumulator
from .._communicator import gather_objects
from .._core import BackendError, InputError
from .._intervals import Bootstrap, DeLong
from .._run import Progress
from ._collective import communicator_of, is_distributed

_BASE_OPTIONS = (
    "compute_on_cpu",
    "compute_with_cache",
    "dist_sync_fn",
    "dist_sync_on_step",
    "distributed_available_fn",
    "process_group",
    "sync_on_compute",
)
_STATE_KEY = "accumulator"


class Metric(torchmetrics.Metric):  # type: ignore[misc]
    """A `torchmetrics.Metric` with the options of `Accumulator`.

    Values are float64 tensors on the metric's device: one tensor for one metric, and otherwise a
    dict by name, or by "model/name" where `preds` maps models to predictions.

    Under torch.distributed, `compute` is collective unless `sync_on_compute=False`. An error in
    `update` is then kept, and `compute` raises it on every rank until `reset`.

    Attributes:
        accumulator: This rank's rows.
    """

    is_differentiable = False
    full_state_update = False

    def __init__(
        self, task: _tasks.Task, metrics: Iterable[str] | None = None, **options: Any
    ) -> None:
        super().__init__(**{name: options.pop(name) for name in _BASE_OPTIONS if name in options})
        names = None if metrics is None else _tasks.listed(metrics)
        # It is no registered state, so a MetricCollection never takes two of these to be equal.
        self.accumulator = Accumulator(task, metrics=names, **options)
        options.update(ci=None, sketch=False)
        self._step = Accumulator(task, metrics=names, **options)
        self._is_single = names is not None and len(names) == 1
        self._is_persistent = False
        self._failure: tuple[type[Exception], str] | None = None

    def _wrap_update(self, update: Callable[..., None]) -> Callable[..., None]:
        """The base's wrapper costs more than a batch."""
        return update

    def _wrap_compute(self, compute: Callable[..., Any]) -> Callable[..., Any]:
        """The base's cache would keep a rank without new rows away from the collective."""
        return compute

    def _is_collective(self, wanted: bool) -> bool:
        return wanted and is_distributed() and bool(self.distributed_available_fn())

    def _keep(self, error: Exception) -> None:
        """Raises it, unless other ranks would then wait for this one."""
        if not self._is_collective(self.sync_on_compute):
            raise error
        is_ours = isinstance(error, InputError | BackendError)
        failure = (type(error), str(error)) if is_ours else (BackendError, repr(error))
        self._failure = self._failure or failure

    def update(
        self,
        preds: Any,
        target: Any,
        weights: Any = None,
        *,
        group: Any = None,
        by: Any = None,
        cluster: Any = None,
    ) -> None:
        """`Accumulator.update`, with the predictions first."""
        try:
            self.accumulator.update(target, preds, weights, group=group, by=by, cluster=cluster)
        except Exception as error:
            self._keep(error)
        # A module's __setattr__ is slow.
        self.__dict__["_update_count"] += 1

    def forward(self, preds: Any, target: Any, weights: Any = None, **ids: Any) -> Any:
        """Adds a batch and returns its own value, which waits for the GPU.

        While an error is kept for `compute`, the value is NaN or an empty dict.
        """
        number = self.accumulator.batches
        self.update(preds, target, weights, **ids)
        try:
            self._step.reset()
            if not self._failure:
                self._step.update(target, preds, weights, group=ids.get("group"))
            value = self._tensors(self._report(self._step, self.dist_sync_on_step))
        except (InputError, BackendError) as error:
            self._keep(type(error)(str(error).replace("batch 0:", f"batch {number}:")))
            value = self._tensor(math.nan) if self._is_single else {}
        self._forward_cache = value
        return value

    def compute(self) -> Any:
        return self._tensors(self.report())

    def report(self, *, ci: Bootstrap | DeLong | None = None, progress: Progress = None) -> Any:
        """What `compute` takes its values from, with the intervals, curves and slices."""
        if self.update_called and self.accumulator.batches == 0 and not self._failure:
            self._keep(
                InputError("this metric cannot share a state; take it out of compute_groups")
            )
        return self._report(self.accumulator, self.sync_on_compute, ci=ci, progress=progress)

    def _report(self, accumulator: Accumulator, sync: bool, **options: Any) -> Any:
        ranks = communicator_of(self.process_group) if self._is_collective(sync) else None
        failures = gather_objects(ranks, self._failure) if ranks else [self._failure]
        for rank, failure in enumerate(failures):
            if failure:
                kind, message = failure
                raise kind(f"rank {rank}: {message}" if ranks else message)
        return accumulator.compute(communicator=ranks, **options)

    def _tensor(self, values: object) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float64, device=self.device)

    def _tensors(self, result: Any) -> Any:
        values = {
            f"{model}/{name}" if model else name: value
            for model, report in result._displayed()[0].items()
            for name, value in report.items()
        }
        tensors = self._tensor([*values.values()])
        if self._is_single and len(values) == 1:
            return tensors[0]
        return dict(zip(values, tensors, strict=True))

    def reset(self) -> None:
        super().reset()
        self.accumulator.reset()
        self._failure = None

    def merge_state(self, incoming_state: "Metric") -> None:
        if not isinstance(incoming_state, Metric):
            raise InputError(f"incoming_state is a {type(incoming_state).__name__}, not a Metric")
        self.accumulator.merge(incoming_state.accumulator)
        self._update_count += incoming_state.update_count
        self._failure = self._failure or incoming_state._failure

    def persistent(self, mode: bool = False) -> None:
        """Whether `state_dict` holds this rank's checkpoint, as a tensor of bytes."""
        self._is_persistent = mode

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, *rest: Any) -> None:
        super()._save_to_state_dict(destination, prefix, *rest)
        if self._is_persistent:
            destination[prefix + _STATE_KEY] = torch.from_numpy(self.accumulator._to_bytes())

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        if (checkpoint := state_dict.pop(prefix + _STATE_KEY, None)) is not None:
            stored = Accumulator._from_bytes(checkpoint.cpu().numpy())
            self.reset()
            self.accumulator.merge(stored)
            self._update_count = self.accumulator.batches
        super()._load_from_state_dict(state_dict, prefix, *rest)
