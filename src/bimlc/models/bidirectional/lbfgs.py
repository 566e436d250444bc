"""Variable projection: L-BFGS on Eq. (7) minimised over the decoders.

Step I is exact, so Step II's gradient at Step I's solution is that function's gradient. SciPy's
L-BFGS-B works in float64 and would take longer than the objective does.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.linalg import get_blas_funcs

from bimlc.models.arrays import Array
from bimlc.models.bidirectional.descent import Solution, Step, backtrack, has_settled
from bimlc.models.bidirectional.objective import Decoders, Objective

_MEMORY = 10


class _Pair(NamedTuple):
    move: Array
    gradient_change: Array
    curvature: float


def solve_lbfgs(objective: Objective, point: Array, max_iter: int, tol: float) -> Solution:
    decoders: Decoders

    def evaluate(trial: Array) -> float:
        nonlocal decoders
        penalty = objective.encode(trial)
        decoders = objective.solve_decoders()
        return decoders.loss + penalty

    def gradient_at_last(trial: Array) -> Array:
        objective.fix_decoders(decoders)
        return objective.gradient(trial)

    history = [evaluate(point)]
    gradient = gradient_at_last(point)
    pairs: deque[_Pair] = deque(maxlen=_MEMORY)
    for _ in range(max_iter):
        direction = _direction(gradient, pairs)
        slope = float(gradient @ direction)
        step = backtrack(evaluate, Step(point, history[-1], 1.0), direction, slope)
        history.append(step.value if step else history[-1])
        if step is None or has_settled(history, tol):
            return Solution(step.point if step else point, history, converged=True)

        new_gradient = gradient_at_last(step.point)
        move, change = step.point - point, new_gradient - gradient
        # Eq. (7) is not convex; a pair of negative curvature would spoil the approximation.
        if (curvature := float(move @ change)) > 0:
            pairs.append(_Pair(move, change, curvature))
        point, gradient = step.point, new_gradient
    return Solution(point, history, converged=False)


def _direction(gradient: Array, pairs: deque[_Pair]) -> Array:
    """The two-loop recursion (Nocedal & Wright, Algorithm 7.4)."""
    if not pairs:
        return gradient / -(float(np.linalg.norm(gradient)) or 1.0)
    dot, add_scaled = get_blas_funcs(("dot", "axpy"), (gradient,))
    direction, weights = -gradient, []
    for move, change, curvature in reversed(pairs):
        weights.append(dot(move, direction) / curvature)
        add_scaled(change, direction, a=-weights[-1])
    newest = pairs[-1]
    direction *= newest.curvature / dot(newest.gradient_change, newest.gradient_change)
    for (move, change, curvature), weight in zip(pairs, reversed(weights), strict=True):
        add_scaled(move, direction, a=weight - dot(change, direction) / curvature)
    return direction
