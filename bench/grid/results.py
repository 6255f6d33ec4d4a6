"""A row of the matrix, its targets, and the table and the chart of them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.table import duration, machine
from harness.timing import Timing

from .families import FAMILIES
from .inputs import Spec
from .interfaces import Measured
from .libraries import RECIPE

PYTHON, ONE_THREAD, CPP, AVX2, COMMAND = (
    "Python",
    "Python, 1 thread",
    "C++",
    "C++, AVX2",
    "command line",
)
LARGE = 10**7


@dataclass(frozen=True)
class Result:
    family: str
    spec: Spec
    interface: str
    ours: Measured
    #: The fastest first.
    peers: dict[str, Timing]
    read_seconds: float

    @property
    def seconds(self) -> float:
        return self.ours.timing.seconds

    @property
    def speed_up(self) -> float:
        return next(iter(self.peers.values())).seconds / self.seconds

    @property
    def agrees(self) -> bool:
        tolerance = FAMILIES[self.family].tolerance(self.spec.rows)
        return all(
            abs(float(own.answer) - self.ours.timing.answer) <= tolerance
            for own in self.peers.values()
        )


def _misses(result: Result, earlier: Sequence[Result]) -> Iterator[str]:
    spec, seconds = result.spec, result.seconds

    def python_time(other: Spec) -> float:
        wanted = (result.family, other, PYTHON)
        found = (own.seconds for own in earlier if (own.family, own.spec, own.interface) == wanted)
        return next(found, float("nan"))

    if result.interface == ONE_THREAD:
        if (gain := seconds / python_time(spec)) < 1.7:
            yield f"all threads give {gain:.2f}x, not 1.7x"
        return
    reads = seconds / result.read_seconds
    if spec.rows < 10**5:
        if any(own.seconds < seconds for name, own in result.peers.items() if name != RECIPE):
            yield "a library is faster"
    elif result.speed_up < 2 and reads > 1.5:
        yield "2x the peer"
    if result.interface != PYTHON or spec.rows < LARGE:
        return
    usual = python_time(Spec(LARGE))
    if spec.rows > LARGE and seconds / spec.rows > 1.3 * usual / LARGE:
        yield "1.3x a row"
    if spec.shape != "smooth" and seconds > 2 * usual:
        yield "2x smooth scores"
    if result.family in ("F1", "MSE", "Macro F1") and reads > 2:
        yield "2 reads"
    if result.family == "ROC AUC" and replace(spec, dtype="float32") == Spec(spec.rows):
        if spec.dtype == "float32" and result.peers[RECIPE].seconds < 12 * seconds:
            yield "12x NumPy"
        if spec.dtype.endswith("16") and usual < 4 * seconds:
            yield "4x float32"


def heading() -> str:
    columns = (
        "Metric | Rows and input | Through | Time | Peak memory | Fastest peer | Its time | "
        "Speed-up | Reads | Targets missed"
    )
    return f"{machine()}\n\n| {columns} |\n|---|---|---|--:|--:|---|--:|--:|--:|---|"


def line(result: Result, earlier: Sequence[Result]) -> str:
    name, peer = next(iter(result.peers.items()))
    misses = list(_misses(result, earlier))
    is_largest = FAMILIES[result.family].replicates and result.spec.rows >= 10**6
    if (
        is_largest
        and result.interface == PYTHON
        and result.peers[RECIPE].seconds < 60 * result.seconds
    ):
        misses.append("60x NumPy")
    cells = [
        result.family,
        str(result.spec),
        result.interface,
        duration(result.seconds),
        f"{result.ours.peak_bytes / 1e6:,.0f} MB",
        name,
        duration(peer.seconds),
        f"{result.speed_up:.1f}x",
        f"{result.seconds / result.read_seconds:,.1f}",
        "; ".join(misses if result.agrees else ["**the answers differ**", *misses]),
    ]
    return f"| {' | '.join(cells)} |"


def draw_chart(results: Sequence[Result], path: Path) -> None:
    """Each family's speed-up through Python, on its usual input of up to 10 million rows."""
    from matplotlib.figure import Figure

    usual = {
        own.family: own
        for own in sorted(results, key=lambda own: own.spec.rows)
        if own.interface == PYTHON and own.spec == Spec(own.spec.rows) and own.spec.rows <= LARGE
    }
    shown = sorted(usual.values(), key=lambda own: own.speed_up)
    figure = Figure(figsize=(7.5, 0.3 * len(shown) + 1.1), dpi=110, layout="constrained")
    axes = figure.subplots()
    names = [f"{own.family}, {own.spec}" for own in shown]
    bars = axes.barh(names, [own.speed_up - 1 for own in shown], left=1, color="#2b6cb0")
    for bar, own in zip(bars, shown, strict=True):
        label = f" {own.speed_up:.1f}x {next(iter(own.peers))}, in {duration(own.seconds)}"
        middle = bar.get_y() + bar.get_height() / 2
        axes.text(max(own.speed_up, 1), middle, label, va="center", fontsize=8.5)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(min(0.8, shown[0].speed_up * 0.8), shown[-1].speed_up * 9))
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["1x", "2x", "5x", "10x", "20x", "50x"])
    axes.minorticks_off()
    axes.set_title("Speed-up over the fastest peer, on the CPU, through Python", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
