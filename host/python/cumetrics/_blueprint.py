"""An accumulator's options, from which its core is made."""

from collections.abc import Iterable, Mapping
from typing import Any

from . import _core, _tasks
from ._core import InputError
from ._intake import EXTRAS
from ._intervals import Bootstrap, DeLong
from ._run import Backend, Missing, clusters_of
from ._vocabulary import Vocabulary


class Blueprint:
    """Outlives the first core, since a data frame's columns may yet name the classes."""

    def __init__(
        self,
        task: _tasks.Task,
        metrics: Iterable[str] | None,
        missing: Missing,
        ci: Bootstrap | DeLong | None,
        sketch: bool | None,
        options: Mapping[str, Any],
    ) -> None:
        given = [name for name in EXTRAS if name in options]
        if given or clusters_of(ci) is not None:
            raise InputError(f"{[*given, 'cluster'][0]} has a value a row; give it to update()")
        _tasks.check_options(task, options)
        self._task = task
        self._shared = (None if metrics is None else _tasks.listed(metrics), missing, ci, sketch)
        self._own = dict(options)
        classes = self._own.pop("classes", None)
        self.classes = None if classes is None else _tasks.class_list(classes)
        if options.get("curves") is not None:
            self._own["curves"] = _tasks.listed(options["curves"])

    def core(
        self, vocabulary: Vocabulary, backend: Backend, threads: int | None
    ) -> _core.Accumulator:
        """An empty one for the vocabulary's classes."""
        own = _tasks.streaming_options(
            self._task, self._own, vocabulary.classes, vocabulary.labels.id_of
        )
        return _core.Accumulator.make((self._task, own, *self._shared), backend, threads)
