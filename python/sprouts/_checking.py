"""Checking certificates."""

from __future__ import annotations

from os import PathLike
from typing import NamedTuple

from . import _native
from ._rules import Rules
from ._solver import Outcome


class Proved(NamedTuple):
    """A claim whose proof the checker has passed. The position is spelt as in the certificate."""

    rules: Rules
    position: str
    outcome: Outcome
    nimber: int | None


def check(path: str | PathLike[str], threads: int | None = None) -> list[Proved]:
    """Checks a certificate or an exported folder, and returns what it proves.

    Raises `ProofError` if a proof is wrong, and `Undecided` if it cannot be checked.
    """
    return [_proved(*claim) for claim in _native.check(path, threads or 0)]


def _proved(rules_line: str, position: str, is_equal: bool, value: int) -> Proved:
    """A claim says that the value is a number, or is not. The mover loses exactly at 0."""
    rules = Rules._of_certificate(rules_line)
    if not is_equal:
        return Proved(rules, position, "win" if value == 0 else "unknown", None)
    has_nimber = not rules.misere and "?" not in position
    return Proved(rules, position, "loss" if value == 0 else "win", value if has_nimber else None)
