"""Fills the templates, which escape every value."""

import base64
import functools
from collections.abc import Mapping
from typing import Any

import jinja2

from .._core import info
from .._report import Fields, Models
from .._text import interval_method, printable, summary
from . import method, tables

_PAGE = tables.Bounds(models=20, rows=300, slices=200, metric_columns=18, matrix_classes=30)
_NOTEBOOK = tables.Bounds(models=8, rows=30, slices=16, metric_columns=12, matrix_classes=12)


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _contents(models: Models, differences: list[Fields], bounds: tables.Bounds) -> dict[str, Any]:
    shown = dict(list(models.items())[: bounds.models])
    differences = [each for each in differences if each["a"] in shown and each["b"] in shown]
    summaries = {model: summary(report._fields) for model, report in shown.items()}
    lines = list(set(summaries.values()))
    if len(lines) > 1:
        lines = [f"{printable(model)}: {line}" for model, line in summaries.items()]
    lines.append(interval_method(next(iter(shown.values()))._fields["settings"]))
    if len(shown) < len(models):
        lines.append(f"Showing the first {len(shown)} of {len(models):,} models.")
    return {
        "models": shown,
        "summary": list(filter(None, lines)),
        "overview": tables.overview(shown, differences, bounds),
        "details": tables.details(shown, differences, bounds),
    }


def notebook_html(models: Models, differences: list[Fields]) -> str:
    return (
        _templates().get_template("notebook.html").render(_contents(models, differences, _NOTEBOOK))
    )


def page_html(
    models: Models,
    differences: list[Fields],
    title: str | None,
    inputs: Mapping[str, object] | None,
) -> str:
    from .._plots import svg_figures

    contents = _contents(models, differences, _PAGE)
    shown = contents["models"]
    default = "Model comparison" if len(models) > 1 else "Evaluation report"
    # As images, the figures cannot clash with each other's ids or with the page's styles.
    figures = [(kind, base64.b64encode(svg.encode()).decode()) for kind, svg in svg_figures(models)]
    page = _templates().get_template("page.html")
    return page.render(
        contents,
        title=default if title is None else printable(title),
        inputs=[(printable(label), printable(value)) for label, value in (inputs or {}).items()],
        figures=figures,
        settings=method.settings(shown),
        definitions=method.definitions(
            next(iter(shown.values()))._fields, tables.metric_names(shown)
        ),
        version=info()["version"],
    )
