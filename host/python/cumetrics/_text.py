"""Reports as aligned plain text."""

import math
import unicodedata
from typing import Any

Fields = dict[str, Any]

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
    if report["task"] == "binary":
        parts.append(f"positive = {_printable(settings['positive'])}")
        parts += ["logits"] if settings["logits"] else []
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


def report_text(report: Fields) -> str:
    rows = [["metric", "value", _interval_heading(report["settings"]), ""]]
    for name, fields in report["metrics"].items():
        rows.append([name, _number(fields["value"]), _limits(fields), _notes(fields)])
    blocks = [_heading(report)]
    if report["metrics"]:
        blocks.append(_table(rows, "<><<"))
    if "confusion_matrix" in report:
        negative, positive = ([_number(cell) for cell in row] for row in report["confusion_matrix"])
        heading = ["", "predicted negative", "predicted positive"]
        blocks.append(_table([heading, ["negative", *negative], ["positive", *positive]], "<>>"))
    return "\n\n".join("\n".join(block) for block in blocks)


def comparison_text(comparison: Fields) -> str:
    blocks = [report_text(report) for report in comparison["results"]]
    interval = _interval_heading(comparison["results"][0]["settings"])
    rows = [["difference", "metric", "value", interval, "p", ""]]
    for fields in comparison["differences"]:
        p_value = fields.get("p_value", math.nan)
        rows.append(
            [
                f"{_printable(fields['a'])} - {_printable(fields['b'])}",
                fields["metric"],
                _number(fields["value"]),
                _limits(fields),
                "" if math.isnan(p_value) else f"{p_value:.3g}",
                _notes(fields),
            ]
        )
    if len(rows) > 1:
        blocks.append("\n".join(_table(rows, "<<><><")))
    return "\n\n".join(blocks)
