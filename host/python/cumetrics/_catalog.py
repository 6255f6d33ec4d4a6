"""The metrics that the compiled core knows."""

from typing import NamedTuple

from . import _core


class MetricInfo(NamedTuple):
    """One metric. `parameter`, `example` and `no_interval` are empty where they do not apply."""

    task: str
    family: str
    name: str
    aliases: tuple[str, ...]
    definition: str
    parameter: str
    example: str
    in_default_set: bool
    no_interval: str


def catalog() -> list[MetricInfo]:
    """Every metric, with its definition."""
    return [MetricInfo(*entry) for entry in _core.catalog()]
