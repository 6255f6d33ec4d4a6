"""Reports as text: the wording of each value, and aligned tables for a terminal."""

import math
import unicodedata
from typing import Any

Fields = dict[str, Any]

_MOST_PRINTED_CLASSES = 20
_WIDEST_MATRIX = 100
_METHODS = {"bca": "BCa", "percentile": "percentile", "basic": "basic"}


def printable(value: object) -> str:
    """A user's text, with anything that a terminal or a browser would act on spelled out."""
    return "".join(
        c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
        for c in str(value)
    )


def key_text(key: object) -> str:
    """A slice's key or a class."""
    if isinstance(key, dict):
        return key_text(tuple(f"{column}={value}" for column, value in key.items()))
    return ", ".join(map(key_text, key)) if isinstance(key, tuple) else printable(key) or '""'


def number(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    if isinstance(value, int) or (1 < abs(value) < 1e15 and value.is_integer()):
        return f"{value:,.0f}"
    if value == 0 or 1e-3 <= abs(value) < 1e9:
        return f"{value:,.4f}"
    return f"{value:.6f}" if 1e-5 <= abs(value) < 1 else f"{value:.4e}"


def limits(estimate: Fields) -> str:
    if math.isnan(estimate.get("low", math.nan)):
        return ""
    return f"[{number(estimate['low'])}, {number(estimate['high'])}]"


def p_value(difference: Fields) -> str:
    value = difference.get("p_value", math.nan)
    return "" if math.isnan(value) else f"{value:.3g}"


def notes(estimate: Fields) -> str:
    parts = []
    if "threshold" in estimate:
        parts.append(f"at threshold {estimate['threshold']!r}")
    if "reason" in estimate:
        parts.append(estimate["reason"])
    if "interval_reason" in estimate and math.isfinite(estimate["value"]):
        state = "" if estimate["degenerate"] else "no interval: "
        parts.append(state + estimate["interval_reason"])
    if estimate.get("undefined_replicates"):
        parts.append(f"{estimate['undefined_replicates']:,} undefined replicates left out")
    # A reason may quote a class.
    return printable("; ".join(parts))


def interval_heading(settings: Fields) -> str:
    return f"{100 * settings['ci']['level']:g}% interval" if "ci" in settings else ""


def summary(report: Fields) -> str:
    settings = report["settings"]
    parts = [
        report["task"],
        f"{report['rows']:,}{' weighted' if settings['weighted'] else ''} rows",
    ]
    parts += [f"{report[fate]:,} {fate}" for fate in ("dropped", "ignored") if report[fate]]
    if "classes" in report:
        noun = "labels" if report["task"] == "multilabel" else "classes"
        parts.append(f"{len(report['classes']):,} {noun}")
    if "positive" in settings:
        parts.append(f"positive = {printable(settings['positive'])}")
    parts += ["logits"] if settings.get("logits") else []
    if "threshold" in settings:
        threshold = settings["threshold"]
        parts.append("no threshold" if threshold is None else f"threshold = {threshold!r}")
    return f"{', '.join(parts)} ({settings['backend']})"


def interval_method(settings: Fields) -> str:
    ci = settings.get("ci")
    if not ci or ci["kind"] == "delong":
        return "DeLong intervals" if ci else ""
    units = f"{ci['clusters']:,} clusters" if "clusters" in ci else "rows"
    scheme = ("stratified " if ci["stratified"] else "") + ci["resampling"]
    return (
        f"{_METHODS[ci['method']]} intervals from {ci['replicates']:,} "
        f"{scheme.replace('poisson', 'Poisson')} resamples of {units}, seed {ci['seed']}"
    )


def matrix_classes(report: Fields) -> list[Any]:
    """What the rows and columns of the confusion matrix stand for."""
    return list(report.get("classes", ("negative", "positive")))


def averages(report: Fields) -> tuple[str, dict[str, Fields]]:
    """What the report's averages are over, and each average by the metric that it averages."""
    kind = {"regression": "output", "multilabel": "label"}.get(report["task"], "class")
    found: dict[str, Fields] = {}
    for name, estimate in report["metrics"].items():
        if len(estimate.get("members", ())) > 1:
            found.setdefault(name.replace("_macro", "").replace("_weighted", ""), estimate)
    # The members of an average over several matrices are not classes.
    return kind, found if report["settings"].get("matrices", 1) == 1 else {}


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _table(rows: list[list[str]], alignment: str) -> list[str]:
    """`alignment` has "<" or ">" for each column. A column with only a heading is left out."""
    used = [i for i in range(len(alignment)) if any(row[i] for row in rows[1:])]
    widths = {i: max(_width(row[i]) for row in rows) for i in used}

    def padded(row: list[str], i: int) -> str:
        padding = " " * (widths[i] - _width(row[i]))
        return row[i] + padding if alignment[i] == "<" else padding + row[i]

    return ["  ".join(padded(row, i) for i in used).rstrip() for row in rows]


def _metric_rows(report: Fields) -> list[list[str]]:
    return [
        [printable(name), number(estimate["value"]), limits(estimate), notes(estimate)]
        for name, estimate in report["metrics"].items()
    ]


def _confusion_table(report: Fields) -> list[str]:
    names = list(map(key_text, matrix_classes(report)))
    if len(names) > _MOST_PRINTED_CLASSES:
        return [f"The confusion matrix is printed for up to {_MOST_PRINTED_CLASSES} classes."]

    def table(heading: list[str], labels: list[str]) -> list[str]:
        cells = zip(labels, report["confusion_matrix"], strict=True)
        rows = [[label, *map(number, row)] for label, row in cells]
        return _table([heading, *rows], "<" + ">" * len(labels))

    if "classes" not in report:
        return table(["", *(f"predicted {name}" for name in names)], names)
    named = table(["true \\ predicted", *names], names)
    if _width(named[0]) <= _WIDEST_MATRIX:
        return named
    letters = [chr(ord("A") + i) for i in range(len(names))]
    labels = [f"{letter} {name}" for letter, name in zip(letters, names, strict=True)]
    lettered = table(["true \\ predicted", *letters], labels)
    return lettered if _width(lettered[0]) < _width(named[0]) else named


def _member_table(report: Fields) -> list[str]:
    kind, found = averages(report)
    members = list(zip(*(estimate["members"] for estimate in found.values()), strict=True))
    if not 0 < len(members) <= _MOST_PRINTED_CLASSES:
        return []
    names = report.get("classes", range(len(members)))
    rows = [[key_text(name), *map(number, row)] for name, row in zip(names, members, strict=True)]
    return _table([[kind, *found], *rows], "<" + ">" * len(found))


def report_text(report: Fields) -> str:
    model = f"{printable(report['model'])}: " if "model" in report else ""
    blocks = [list(filter(None, [model + summary(report), interval_method(report["settings"])]))]
    heading = ["metric", "value", interval_heading(report["settings"]), ""]
    if report["metrics"]:
        blocks.append(_table([heading, *_metric_rows(report)], "<><<"))
    blocks.append(_member_table(report))
    if report.get("confusion_matrix"):
        blocks.append(_confusion_table(report))
    sliced = [["slice", "rows", *heading]]
    for part in report.get("slices", ()):
        for i, row in enumerate(_metric_rows(part)):
            first = ("", "") if i else (key_text(part["key"]), f"{part['rows']:,}")
            sliced.append([*first, *row])
    if len(sliced) > 1:
        blocks.append(_table(sliced, "<><><<"))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def pair_text(difference: Fields) -> str:
    return f"{printable(difference['a'])} - {printable(difference['b'])}"


def comparison_text(comparison: Fields) -> str:
    blocks = [report_text(report) for report in comparison["results"]]
    interval = interval_heading(comparison["results"][0]["settings"])
    rows = [["difference", "slice", "metric", "value", interval, "p", ""]]
    for difference in comparison["differences"]:
        rows.append(
            [
                pair_text(difference),
                key_text(difference["slice"]) if "slice" in difference else "",
                printable(difference["metric"]),
                number(difference["value"]),
                limits(difference),
                p_value(difference),
                notes(difference),
            ]
        )
    if len(rows) > 1:
        blocks.append("\n".join(_table(rows, "<<<><><")))
    return "\n\n".join(blocks)
