"""Rule sets."""

from __future__ import annotations

from dataclasses import dataclass, field

from . import _native


@dataclass(frozen=True)
class Rules:
    """A rule set: `sprouts`, `black-white`, `sprouts99`, `brussels` or `brussels-optional`."""

    name: str = field(default="sprouts", compare=False)
    misere: bool = False
    max_degree: int = 3
    _byte: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_byte", _native.rules_byte(self.name, self.misere, self.max_degree))

    @classmethod
    def _of_certificate(cls, line: str) -> Rules:
        """Reads `sprouts normal` or `sprouts99 misere max-degree 2`."""
        name, play, *degree = line.split()
        return cls(name, play == "misere", int(degree[-1]) if degree else 3)


NORMAL = Rules()
