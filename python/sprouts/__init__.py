"""Positions, moves, verified values and families of the game of Sprouts.

>>> import sprouts
>>> sprouts.value("0*5").nimber
1
"""

from ._checking import Proved, check
from ._family import Family, Period, family
from ._native import ProofError, Undecided
from ._position import Move, Position
from ._rules import Rules
from ._solver import Outcome, Solver, Value, value

__all__ = [
    "Family",
    "Move",
    "Outcome",
    "Period",
    "Position",
    "ProofError",
    "Proved",
    "Rules",
    "Solver",
    "Undecided",
    "Value",
    "check",
    "family",
    "value",
]
