"""The Markdown table of results."""

import re
from dataclasses import dataclass
from pathlib import Path

import cumetrics as cm


@dataclass(frozen=True)
class Row:
    case: str
    ours: str
    peer: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None
    agrees: bool | None = None


def duration(seconds: float) -> str:
    if seconds < 0.9995e-3:
        return f"{seconds * 1e6:.3g} us"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def machine() -> str:
    info = cm.info()
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"cumetrics {info['version']} on {model[1] if model else 'an unnamed CPU'}, "
        f"{info['threads']} threads, {info['instruction_set']}; GPU: {info['gpu'] or 'none'}."
    )


def heading() -> str:
    columns = ["Case", "cumetrics", "Peer", "Peer's time", "Ratio", "Target", "Answers"]
    return (
        f"{machine()}\nEach time is the best of repeated calls, or one call that takes seconds.\n\n"
        f"{_cells(columns)}\n|---|--:|---|--:|--:|---|---|"
    )


def line(row: Row, *, with_target: bool) -> str:
    target = ""
    if with_target and row.met is not None:
        target = f"{row.target}: {'met' if row.met else '**missed**'}"
    answers = {None: "", True: "agree", False: "**differ**"}[row.agrees]
    return _cells([row.case, row.ours, row.peer, row.theirs, row.ratio, target, answers])


def _cells(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
