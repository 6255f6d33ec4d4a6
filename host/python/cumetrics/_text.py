"""Reports as aligned plain text."""

import math
import unicodedata
from typing import Any

Fields = dict[str, Any]

_MOST_PRINTED_CLASSES = 20
_METHODS = {"bca": "BCa", "percentile": "percentile", "basic": "basic"}


def _printable(value: object) -> str:
    """A user's text, with anything that a terminal would act on spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def _number(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    if isinstance(value, int) or (1 < abs(value) < 1e15 and value.is_integer()):
        return f"{value:,.0f}"
    if value == 0 or 1e-3 <= abs(value) < 1e9:
        return f"{value:,.4f}"
    return f"{value:.6f}" if 1e-5 <= abs(value) < 1 else f"{value:.4e}"


def _table(rows: list[list[str]], alignment: str) -> list[str]:
    """`alignment` has "<" or ">" for each column. A column with only a heading is left out."""
    used = [i for i in range(len(alignment)) if any(row[i] for row in rows[1:])]
    widths = {i: max(_width(row[i]) for row in rows) for i in used}

    def padded(row: list[str], i: int) -> str:
        padding = " " * (widths[i] - _width(row[i]))
        return row[i] + padding if alignment[i] == "<" else padding + row[i]

    return ["  ".join(padded(row, i) for i in used).rstrip() for row in rows]


def _limits(fields: Fields) -> str:
    if math.isnan(fields.get("low", math.nan)):
        return ""
    return f"[{_number(fields['low'])}, {_number(fields['high'])}]"


def _notes(fields: Fields) -> str:
    notes = []
    if "threshold" in fields:
        notes.append(f"at threshold {fields['threshold']!r}")
    if "reason" in fields:
        notes.append(fields["reason"])
    if "interval_reason" in fields and math.isfinite(fields["value"]):
        notes.append(("" if fields["degenerate"] else "no interval: ") + fields["interval_reason"])
    if fields.get("undefined_replicates"):
        notes.append(f"{fields['undefined_replicates']:,} undefined replicates left out")
    return "; ".join(notes)


def _interval_heading(settings: Fields) -> str:
    return f"{100 * settings['ci']['level']:g}% interval" if "ci" in settings else ""


def _heading(report: Fields) -> list[str]:
    settings = report["settings"]
    parts = [f"{report['rows']:,}{' weighted' if settings['weighted'] else ''} rows"]
    parts += [f"{report[fate]:,} {fate}" for fate in ("dropped", "ignored") if report[fate]]
    if "classes" in report:
        noun = "labels" if report["task"] == "multilabel" else "classes"
        parts.append(f"{len(report['classes']):,} {noun}")
    if "positive" in settings:
        parts.append(f"positive = {_printable(settings['positive'])}")
    parts += ["logits"] if settings.get("logits") else []
    if "threshold" in settings:
        threshold = settings["threshold"]
        parts.append("no threshold" if threshold is None else f"threshold = {threshold!r}")
    model = f"{_printable(report['model'])}: " if "model" in report else ""
    lines = [f"{model}{report['task']}, {', '.join(parts)} ({settings['backend']})"]
    ci = settings.get("ci")
    if ci and ci["kind"] == "delong":
        lines.append("DeLong intervals")
    elif ci:
        units = f"{ci['clusters']:,} clusters" if "clusters" in ci else "rows"
        scheme = ("stratified " if ci["stratified"] else "") + ci["resampling"]
        lines.append(
            f"{_METHODS[ci['method']]} intervals from {ci['replicates']:,} "
            f"{scheme.replace('poisson', 'Poisson')} resamples of {units}, seed {ci['seed']}"
        )
    return lines


def _metric_rows(report: Fields) -> list[list[str]]:
    return [
        [_printable(name), _number(fields["value"]), _limits(fields), _notes(fields)]
        for name, fields in report["metrics"].items()
    ]


def _confusion_table(report: Fields) -> list[str]:
    matrix = report["confusion_matrix"]
    if "classes" in report:
        names = [_printable(label) for label in report["classes"]]
        heading = ["true \\ predicted", *names]
    else:
        names = ["negative", "positive"]
        heading = ["", "predicted negative", "predicted positive"]
    rows = [[name, *map(_number, row)] for name, row in zip(names, matrix, strict=True)]
    return _table([heading, *rows], "<" + ">" * len(names))


def _key(key: object) -> str:
    if isinstance(key, dict):
        return _key(tuple(f"{column}={value}" for column, value in key.items()))
    return ", ".join(map(_printable, key)) if isinstance(key, tuple) else _printable(key)


def report_text(report: Fields) -> str:
    heading = ["metric", "value", _interval_heading(report["settings"]), ""]
    blocks = [_heading(report)]
    if report["metrics"]:
        blocks.append(_table([heading, *_metric_rows(report)], "<><<"))
    if 0 < len(report.get("confusion_matrix", ())) <= _MOST_PRINTED_CLASSES:
        blocks.append(_confusion_table(report))
    sliced = [["slice", "rows", *heading]]
    for part in report.get("slices", ()):
        for i, row in enumerate(_metric_rows(part)):
            sliced.append([*(("", "") if i else (_key(part["key"]), f"{part['rows']:,}")), *row])
    if len(sliced) > 1:
        blocks.append(_table(sliced, "<><><<"))
    return "\n\n".join("\n".join(block) for block in blocks)


def comparison_text(comparison: Fields) -> str:
    blocks = [report_text(report) for report in comparison["results"]]
    interval = _interval_heading(comparison["results"][0]["settings"])
    rows = [["difference", "slice", "metric", "value", interval, "p", ""]]
    for fields in comparison["differences"]:
        p_value = fields.get("p_value", math.nan)
        rows.append(
            [
                f"{_printable(fields['a'])} - {_printable(fields['b'])}",
                _key(fields.get("slice", "")),
                _printable(fields["metric"]),
                _number(fields["value"]),
                _limits(fields),
                "" if math.isnan(p_value) else f"{p_value:.3g}",
                _notes(fields),
            ]
        )
    if len(rows) > 1:
        blocks.append("\n".join(_table(rows, "<<<><><")))
    return "\n\n".join(blocks)
