"""Li & Guo's Algorithm 1: Step I in closed form, then a few gradient steps as Step II."""

import numpy as np

from bimlc.models.arrays import Array
from bimlc.models.bidirectional.descent import Solution, Step, backtrack, has_settled
from bimlc.models.bidirectional.objective import Objective

_STEPS_PER_ROUND = 5


def solve_alternating(objective: Objective, point: Array, max_iter: int, tol: float) -> Solution:
    def evaluate(trial: Array) -> float:
        return objective.encode(trial) + objective.quadratic_loss()

    penalty = objective.encode(point)
    decoders = objective.solve_decoders()
    history = [decoders.loss + penalty]
    length = 0.0
    for _ in range(max_iter):
        round_start = point
        objective.fix_decoders(decoders)
        value = penalty + objective.quadratic_loss()
        for _ in range(_STEPS_PER_ROUND):
            gradient = objective.gradient(point)
            norm = float(np.linalg.norm(gradient)) or 1.0
            start = Step(point, value, 2 * length or 1 / norm)
            if (step := backtrack(evaluate, start, -gradient, -(norm**2))) is None:
                break
            point, value, length = step

        penalty = objective.encode(point)
        decoders = objective.solve_decoders()
        if decoders.loss + penalty > history[-1]:  # only rounding can cause a rise
            return Solution(round_start, [*history, history[-1]], converged=True)
        history.append(decoders.loss + penalty)
        if has_settled(history, tol):
            return Solution(point, history, converged=True)
    return Solution(point, history, converged=False)
