"""How much sooner the default solver reaches the objective of a plain, dense Algorithm 1."""

import numpy as np
from harness import LABEL_CODES, first_folds, show, timed

from bimlc import BiDirectionalClassifier
from bimlc.models.arrays import best_storage, dense
from bimlc.models.base import draw_seed
from bimlc.models.bidirectional.objective import Objective, Problem


def compare(name, data):
    from literal_model import LiteralModel

    X, Y = best_storage(data.X), best_storage(data.Y)
    problem = Problem(X, Y, 0.05, np.float64)
    objective = Objective(problem, 50, LABEL_CODES[name], 1, 1, sigmoid=True)
    start = objective.split(objective.random_start(np.random.default_rng(draw_seed(0))))
    plain, goal = timed(LiteralModel(dense(X), dense(Y), 1, 1).algorithm_one, start, 50)

    model = BiDirectionalClassifier(50, LABEL_CODES[name], tol=0)
    (below,) = np.nonzero(model.fit(X, Y).objective_history_ <= goal)
    if not len(below):
        return [name, f"{plain:.1f}", "not reached", "", ""]
    ours, _ = timed(model.set_params(max_iter=int(below[0]) + 1).fit, X, Y, repeats=3)
    return [name, f"{plain:.1f}", str(model.n_iter_), f"{ours:.3f}", f"{plain / ours:.0f}"]


show(
    "solver",
    "The default solver against a plain Algorithm 1",
    "Algorithm 1 runs 50 rounds of 5 steps on the printed equations, dense and in float64. The "
    "default solver's time is that of a whole fit which ends at or below that objective. One "
    "thread, the first fold's inner training rows, m = 50 and η = ρ = 1.",
    ["Data set", "Algorithm 1, s", "L-BFGS iterations", "L-BFGS, s", "Ratio"],
    [compare(name, data) for name, data in first_folds()],
)
