"""What each part of BiDirectionalPlusClassifier adds, on the data that shaped its design."""

import numpy as np
from harness import show
from sklearn.ensemble import ExtraTreesRegressor

from bimlc import BiDirectionalPlusClassifier, KernelRidgeClassifier, fetch_dataset
from bimlc.evaluation.metrics.counts import Counts
from bimlc.models.adapter import Adapter
from bimlc.models.arrays import best_storage
from bimlc.models.plus.estimator import PARTS
from bimlc.models.thresholds import best_thresholds

MOST_ROWS, TRAINING_SHARE = 3500, 0.6


def problems():
    from mixed_tables import rule_table, smooth_table

    for name in ("emotions", "scene", "medical", "enron", "bibtex", "delicious"):
        data = fetch_dataset(name)
        rows = np.random.RandomState(0).permutation(len(data.Y))
        rows = rows[5000 * (name == "delicious") :][:MOST_ROWS]  # the studies sample its first 5000
        yield name, best_storage(data.X[rows]), data.Y[rows]
    yield "smooth table", *smooth_table(2500)
    yield "rule table", *rule_table(2500)


def f1_scores(model, Y, X_test, Y_test):
    held_out, scores = model.held_out_scores(), model.decision_function(X_test)
    cuts = best_thresholds(held_out, Y, ["macro_f1", "micro_f1"])
    macro, micro = (Counts.along(0, Y_test, scores > cut) for cut in cuts.values())
    return 100 * np.array([macro.f1().mean(), micro.pooled().f1()])


def column(X, Y):
    n, cache = int(TRAINING_SHARE * len(Y)), {}
    plus = (BiDirectionalPlusClassifier(None, without=part) for part in (None, *PARTS))
    models = [model.fit_cached(X[:n], Y[:n], cache) for model in plus]
    forest = ExtraTreesRegressor(
        bootstrap=True, oob_score=True, max_features="sqrt", min_samples_leaf=2, random_state=0
    )
    models += [Adapter(rival).fit(X[:n], Y[:n]) for rival in (KernelRidgeClassifier(), forest)]
    whole, *others = (f1_scores(model, Y[:n], X[n:], Y[n:]) for model in models)
    gaps = ("{:+.1f} / {:+.1f}".format(*(scores - whole).round(1) + 0) for scores in others)
    return ["{:.1f} / {:.1f}".format(*whole), *(gap.replace("-", "−") for gap in gaps)]


columns = {name: column(X, Y) for name, X, Y in problems()}
labels = ["The whole model", *(f"without the {part.replace('-', ' ')}" for part in PARTS)]
labels += ["Kernel ridge, no grid", "Extra trees, no grid"]
show(
    "ablation",
    "Ablation",
    "Macro-F1 / micro-F1 in %, with tuned thresholds, and then differences from the first row. One "
    "60/40 split of at most 3500 rows, so differences under about half a point are noise. The two "
    "tables are synthetic, with skewed and irrelevant columns.",
    ["", *columns],
    [list(row) for row in zip(labels, *columns.values(), strict=True)],
)
