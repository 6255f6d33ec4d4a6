"""What an accumulator's labels, classes and keys are called, which the core does not know."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ._arrays import as_array
from ._core import InputError
from ._labels import Coded, check_kind, coded, coded_keys
from ._names import Names, from_json, is_number, to_json
from ._report import Fields

_KINDS = {True: "text", False: "numbers"}


@dataclass
class Vocabulary:
    labels: Names = field(default_factory=Names)
    keys: Names = field(default_factory=Names)
    # What the columns of the predictions are.
    classes: list[Any] | None = None
    # Whether y_true and by are text, once a batch has shown it.
    is_text: dict[str, bool] = field(default_factory=dict)

    def encode(self, values: Any, argument: str, ignore: Any, kinds: dict[str, bool]) -> Any:
        """An array of numbers. `kinds` learns whether they stand for text."""
        names = self.keys if argument == "by" else self.labels
        values = (
            coded_keys(values, as_array) if argument == "by" else coded(values, argument, as_array)
        )
        if not isinstance(values, Coded):
            kinds[argument] = False
            return values
        if values.names:
            kinds[argument] = not all(map(is_number, values.names))
        if argument == "y_true" and ignore is not None:
            check_kind(self.labels.name_of(ignore), values.names, "ignore")
        return names.encode(values)

    def learn_kinds(self, kinds: Mapping[str, bool]) -> None:
        for argument in kinds.keys() & self.is_text.keys():
            if kinds[argument] != self.is_text[argument]:
                raise InputError(
                    f"{argument} is {_KINDS[kinds[argument]]}, but for earlier rows it was "
                    f"{_KINDS[self.is_text[argument]]}"
                )
        self.is_text = {**self.is_text, **kinds}

    @contextlib.contextmanager
    def undone_on_error(self) -> Iterator[None]:
        labels, keys, classes, is_text = (
            len(self.labels),
            len(self.keys),
            self.classes,
            self.is_text,
        )
        try:
            yield
        except Exception:
            self.labels.keep_first(labels)
            self.keys.keep_first(keys)
            self.classes, self.is_text = classes, is_text
            raise

    def forget_rows(self) -> None:
        """The labels and classes stay, since the options refer to them."""
        self.keys, self.is_text = Names(), {}

    def copy(self) -> "Vocabulary":
        labels, keys = Names(self.labels.by_id), Names(self.keys.by_id)
        return Vocabulary(labels, keys, self.classes, self.is_text)

    def add(self, other: "Vocabulary") -> None:
        self.learn_kinds(other.is_text)
        self.labels.update(other.labels.by_id)
        self.keys.update(other.keys.by_id)
        self.classes = self.classes or other.classes

    def named(self, error: InputError) -> InputError:
        """One of the core's errors, with labels in place of their ids."""
        return InputError(self.labels.restore(str(error), '"'))

    def restore(self, report: Fields, settings: Fields) -> None:
        """Puts the names back into one of the core's reports."""
        for name in filter(settings.__contains__, ("positive", "ignore")):
            report["settings"][name] = self.labels.name_of(settings[name])
        if report["task"] == "multilabel" and self.classes:
            report["classes"] = list(self.classes)
        elif self.labels and "classes" in report:
            report["classes"] = list(map(self.labels.name_of, report["classes"]))
            for part in report.keys() & {"metrics", "curves"}:
                report[part] = {
                    self.labels.restore(name): own for name, own in report[part].items()
                }
        slices = dict(report.get("slices", ()))
        for part_report in slices.values():
            self.restore(part_report, settings)
        if slices and self.keys:
            ordered = self.keys.ordered(slices)
            report["slices"] = [(self.keys.name_of(key), slices[key]) for key in ordered]

    def restore_differences(self, differences: list[Fields]) -> None:
        keys = self.keys.ordered({own["slice"] for own in differences if "slice" in own})
        places = {key: place for place, key in enumerate([None, *keys])}
        differences.sort(key=lambda own: places[own.get("slice")])
        for own in differences:
            own["metric"] = self.labels.restore(own["metric"])
            if "slice" in own:
                own["slice"] = self.keys.name_of(own["slice"])

    def to_notes(self, **more: Any) -> str:
        def listed(names: Names) -> list[Any]:
            return [[number, to_json(name)] for number, name in names.by_id.items()]

        classes = self.classes and list(map(to_json, self.classes))
        stored = {"labels": listed(self.labels), "keys": listed(self.keys), "classes": classes}
        return json.dumps({"python": stored | {"is_text": self.is_text} | more})

    @classmethod
    def from_notes(cls, notes: bytes) -> tuple["Vocabulary", Fields]:
        """With whatever else was stored. A C++ program's notes are its own, and name nothing."""
        if not notes.startswith(b'{"python": '):
            return cls(), {}
        try:
            stored = json.loads(notes)["python"]
            labels, keys = (
                Names({number: from_json(name) for number, name in stored[part]})
                for part in ("labels", "keys")
            )
            classes = stored["classes"] and list(map(from_json, stored["classes"]))
            return cls(labels, keys, classes, dict(stored["is_text"])), stored
        except (KeyError, TypeError, ValueError, RecursionError):
            raise InputError("the checkpoint is damaged: its names cannot be read") from None
