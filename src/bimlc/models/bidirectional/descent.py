"""What both solvers share: the line search, the stopping rule and the result."""

from collections.abc import Callable
from typing import NamedTuple

from bimlc.models.arrays import Array

_SUFFICIENT_DECREASE = 1e-4
_MAX_BACKTRACKS = 30


class Solution(NamedTuple):
    point: Array
    history: list[float]  # Eq. (7) at the start and after each iteration
    converged: bool


class Step(NamedTuple):
    point: Array
    value: float
    length: float


def backtrack(
    evaluate: Callable[[Array], float], start: Step, direction: Array, slope: float
) -> Step | None:
    """Shorten `start.length` until Armijo's condition holds; None if rounding forbids a decrease.

    The accepted point is always the last one evaluated.
    """
    length = start.length
    for _ in range(_MAX_BACKTRACKS):
        point = start.point + length * direction
        value = evaluate(point)
        if value < start.value + _SUFFICIENT_DECREASE * length * slope:
            return Step(point, value, length)
        length /= 2
    return None


def has_settled(history: list[float], tol: float) -> bool:
    return history[-2] - history[-1] <= tol * abs(history[-2])
