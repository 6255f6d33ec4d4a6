"""How large a run is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    factor: float = 1.0

    def rows(self, full: float) -> int:
        return max(round(full * self.factor), min(round(full), 1000))

    @property
    def seconds(self) -> float:
        """How long to go on repeating one call."""
        return min(self.factor, 1.0)
