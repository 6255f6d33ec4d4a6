"""The files and columns of one evaluation, as one series of batches."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from .columns import asked_columns, check_pairs, found_columns
from .paths import Paths
from .reader import Batch, Column, Dataset, TextOptions

#: The labels of --positives and --negatives, which no file holds.
_CLASS_OF_FILE = Column("--positives", None, numeric=False)


class Inputs:
    """Reads no more than the start of each side's first file until `batches` is called."""

    def __init__(self, args: Namespace, paths: Paths, resources: ExitStack) -> None:
        asked = asked_columns(args)
        options = TextOptions(args.delimiter, args.decimal, args.encoding, args.no_header)
        self._positives = len(paths.positives)
        files = paths.files or [*paths.positives, *paths.negatives]
        if paths.labels:
            self._data = Dataset(files, [*asked.key, *asked.outputs], options, resources)
            self._truth = Dataset(paths.labels, [*asked.key, *asked.labels], options, resources)
        else:
            sought = [*asked.labels, *asked.outputs, *asked.extras]
            self._data = self._truth = Dataset(files, sought, options, resources)
        #: `picked` holds the flags that the columns' names filled in.
        self.columns, self.picked = found_columns(asked, self._data.first, self._truth.first)
        check_pairs(self.columns, vars(args).get("classes"))
        self.label = next(iter(self.columns.labels), _CLASS_OF_FILE)

    def headings(self, columns: Sequence[Column]) -> list[str] | None:
        """The names in the first file, if it has one for each."""
        source = (self._truth if columns[0].flag == "--label" else self._data).first
        names = [source.header[source.find(c)] for c in columns] if source.header else [""]
        return names if all(names) else None

    def fraction_read(self) -> float | None:
        return self._data.fraction_read()

    def batches(self) -> Iterator[Batch]:
        columns = self.columns
        if self._truth is not self._data:
            return self._joined()
        batches = self._data.batches([*columns.labels, *columns.outputs, *columns.extras])
        if not self._positives:
            return batches
        return (
            batch.with_constant(_CLASS_OF_FILE, self._data.finished < self._positives)
            for batch in batches
        )

    def _joined(self) -> Iterator[Batch]:
        """Weights, ids and slices come from the file of labels where only it has their names."""
        from .reader.join import by_key, by_position

        data, truth, columns = self._data, self._truth, self.columns
        theirs = [
            column
            for column in columns.extras
            if truth.first.named(str(column.name)) and not data.first.named(str(column.name))
        ]
        ours = [column for column in columns.extras if column not in theirs]
        predictions = data.batches([*columns.key, *columns.outputs, *ours])
        labels = truth.batches([*columns.key, *columns.labels, *theirs])
        if columns.key:
            return by_key(predictions, labels, columns.key[0], (data.name, truth.name))
        return by_position(predictions, labels, (data.name, truth.name))
