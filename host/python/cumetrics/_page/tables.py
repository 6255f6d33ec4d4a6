"""The tables of a page, each cut to a size that a browser can show."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import _text as text
from .._report import Fields, Models, Report, largest, largest_slices

_METRICS_ACROSS = 6


class Bounds(NamedTuple):
    models: int
    rows: int
    # Over all the models.
    slices: int
    metric_columns: int
    matrix_classes: int


class Cell(NamedTuple):
    text: str
    limits: str = ""
    note: str = ""
    # From 0 to 1, for a heat map.
    shade: float = 0


class Table(NamedTuple):
    """Each row is its names, then its cells."""

    title: str
    name_headings: list[str]
    headings: list[str]
    rows: list[tuple[list[str], list[Cell]]]
    left_out: list[str]
    style: str = ""


class Section(NamedTuple):
    title: str
    lead: str
    tables: list[Table]


def _cell(estimate: Fields | None) -> Cell:
    if estimate is None:
        return Cell("", note="not computed")
    return Cell(text.number(estimate["value"]), text.limits(estimate), text.notes(estimate))


def _cut(shown: int, total: int, which: str, what: str) -> list[str]:
    if shown >= total:
        return []
    return [f"Showing the {which.format(shown)} of {total:,} {what}; {total - shown:,} left out."]


def metric_names(models: Models) -> list[str]:
    return list(dict.fromkeys(name for report in models.values() for name in report))


def _metrics(models: Models, bounds: Bounds) -> Iterator[Table]:
    names = metric_names(models)
    rows = [
        ([text.printable(name)], [_cell(r._fields["metrics"].get(name)) for r in models.values()])
        for name in names[: bounds.rows]
    ]
    headings = [text.printable(model) or "value" for model in models]
    yield Table("", ["metric"], headings, rows, _cut(len(rows), len(names), "first {}", "values"))


def _differences(differences: list[Fields], left_out: list[str], bounds: Bounds) -> Iterator[Table]:
    shown = differences[: bounds.rows]
    sliced = any("slice" in each for each in shown)
    tested = any("p_value" in each for each in shown)
    rows = []
    for each in shown:
        names = [text.key_text(each["slice"])] if sliced else []
        names += [text.pair_text(each), text.printable(each["metric"])]
        rows.append((names, [_cell(each), *([Cell(text.p_value(each))] if tested else [])]))
    left_out = left_out + _cut(len(rows), len(differences), "first {}", "differences")
    name_headings = ["slice"] * sliced + ["models", "metric"]
    yield Table("", name_headings, ["difference"] + ["p"] * tested, rows, left_out)


def _matrix(model: str, report: Report, bounds: Bounds) -> Iterator[Table]:
    matrix = report.confusion_matrix
    if matrix is None:
        return
    totals, classes = matrix.sum(1), text.matrix_classes(report._fields)
    shown = largest(totals, bounds.matrix_classes)
    names = [text.key_text(classes[i]) for i in shown]
    rows = []
    for name, i in zip(names, shown, strict=True):
        counts = matrix[i, shown].tolist()
        shades = [(count / totals[i]) ** 0.5 if count else 0 for count in counts]
        cells = [
            Cell(text.number(n) if n else "0", shade=s) for n, s in zip(counts, shades, strict=True)
        ]
        rows.append(([name], cells))
    left_out = _cut(len(shown), len(classes), "{} most frequent", "classes")
    style = "cm-matrix cm-tall" if len(names) > 6 and max(map(len, names)) > 3 else "cm-matrix"
    yield Table(text.printable(model), ["true \\ predicted"], names, rows, left_out, style)


def _members(model: str, report: Report, bounds: Bounds) -> Iterator[Table]:
    kind, averages = text.averages(report._fields)
    if not averages:
        return
    total, counts = len(next(iter(averages.values()))["members"]), report.class_counts
    classes = report.classes or range(total)
    support = None if counts is None else counts[:, 0] + counts[:, 3]
    shown = range(min(total, bounds.rows)) if support is None else largest(support, bounds.rows)
    weighted = report._fields["settings"]["weighted"]
    rows = []
    for i in shown:
        cells = []
        if support is not None:
            cells.append(Cell(text.number(float(support[i]) if weighted else int(support[i]))))
        for average in averages.values():
            value = text.number(float(average["members"][i]))
            reason = average.get("reason", "") if value == "undefined" else ""
            cells.append(Cell(value, note=text.printable(reason)))
        rows.append(([text.key_text(classes[i])], cells))
    headings = [] if support is None else ["weight" if weighted else "rows"]
    which, what = ("first {}", "outputs") if support is None else ("{} most frequent", "classes")
    left_out = _cut(len(rows), total, which, what)
    yield Table(text.printable(model), [kind], [*headings, *averages], rows, left_out, "cm-stacked")


def _slices(model: str, report: Report, shown: list[int], bounds: Bounds) -> Iterator[Table]:
    """A table for every few metrics, so that each fits the page's width."""
    slices, names = report._fields.get("slices", ()), list(report)[: bounds.metric_columns]
    for start in range(0, len(names), _METRICS_ACROSS):
        columns, rows = names[start : start + _METRICS_ACROSS], []
        for key, part in (slices[i] for i in shown):
            cells = [_cell(part["metrics"].get(name)) for name in columns]
            rows.append(([text.key_text(key)], [Cell(f"{part['rows']:,}"), *cells]))
        left_out = _cut(len(shown), len(slices), "{} largest", "slices")
        if columns[-1] == names[-1]:
            left_out += _cut(len(names), len(report), "first {}", "metrics")
        headings = ["rows", *map(text.printable, columns)]
        yield Table(text.printable(model), ["slice"], headings, rows, left_out, "cm-stacked")


def _sections(*sections: tuple[str, str, Iterable[Table]]) -> list[Section]:
    filled = (
        Section(title, lead, [t for t in tables if t.rows]) for title, lead, tables in sections
    )
    return [section for section in filled if section.tables]


def overview(models: Models, differences: list[Fields], bounds: Bounds) -> list[Section]:
    """The metrics and the differences over all the rows."""
    interval = text.interval_heading(next(iter(models.values()))._fields["settings"])
    lead = f"In brackets: the {interval}." if interval else ""
    whole = [each for each in differences if "slice" not in each]
    return _sections(
        ("Metrics", lead, _metrics(models, bounds)),
        ("Differences between models", lead, _differences(whole, [], bounds)),
    )


def details(models: Models, differences: list[Fields], bounds: Bounds) -> list[Section]:
    """The confusion matrices, the classes and the slices."""
    first = next(iter(models.values()))._fields
    slices = first.get("slices", ())
    shown = largest_slices(slices, bounds.slices // len(models))
    keys = {slices[i][0] for i in shown}
    sliced = [each for each in differences if "slice" in each and each["slice"] in keys]
    left_out = _cut(len(shown), len(slices), "{} largest", "slices")
    each = models.items()
    return _sections(
        ("Confusion matrix", "", (t for m, r in each for t in _matrix(m, r, bounds))),
        (f"By {text.averages(first)[0]}", "", (t for m, r in each for t in _members(m, r, bounds))),
        ("By slice", "", (t for m, r in each for t in _slices(m, r, shown, bounds))),
        ("Differences by slice", "", _differences(sliced, left_out, bounds)),
    )
