"""What each part of BiDirectionalPlusClassifier adds, on the data that shaped its design."""

import numpy as np
from harness import show, timed
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.multioutput import MultiOutputClassifier

from bimlc import BiDirectionalPlusClassifier as Plus
from bimlc import KernelRidgeClassifier, TunedThresholdClassifier, fetch_dataset
from bimlc.evaluation.metrics.counts import Counts
from bimlc.models.adapter import Adapter
from bimlc.models.arrays import best_storage
from bimlc.models.plus.estimator import PARTS
from bimlc.models.thresholds import best_thresholds

MOST_ROWS, TRAINING_SHARE = 3500, 0.6
CODES = {"n_feature_codes": 20, "n_label_codes": 60}
VARIANTS = {
    "The whole model": {},
    **{f"without the {p.replace('-', ' ')}": {"without": p} for p in PARTS if "code" not in p},
    "with both codes": CODES,
    "with both codes, without the boosting": CODES | {"without": "boosting"},
}


def real_data():
    for name in ("emotions", "scene", "medical", "enron", "bibtex", "delicious"):
        data = fetch_dataset(name)
        rows = np.random.RandomState(0).permutation(len(data.Y))
        rows = rows[5000 * (name == "delicious") :][:MOST_ROWS]  # the studies sample its first 5000
        yield name, best_storage(data.X[rows]), data.Y[rows]


def tables():
    """With a seed that was not used while the model was designed."""
    from mixed_tables import cutoff_table, rule_table, smooth_table

    yield "smooth table", *smooth_table(2500, seed=100)
    yield "rule table", *rule_table(2500, seed=100)
    yield "cut-off table", *cutoff_table(2500, seed=100)
    yield "cut-off table, 40 labels", *cutoff_table(2500, seed=100, n_labels=40)


def f1_scores(Y, for_macro, for_micro):
    macro, micro = Counts.along(0, Y, for_macro), Counts.along(0, Y, for_micro)
    return 100 * np.array([macro.f1().mean(), micro.pooled().f1()])


def tuned_f1_scores(model, Y, X_test, Y_test):
    scores = model.decision_function(X_test)
    cuts = best_thresholds(model.held_out_scores(), Y, ["macro_f1", "micro_f1"])
    return f1_scores(Y_test, *(scores > cut for cut in cuts.values()))


def tree_scores(X, Y, X_test, Y_test):
    forest = RandomForestRegressor(oob_score=True, max_features=0.3, random_state=0)
    boosted = MultiOutputClassifier(HistGradientBoostingClassifier(random_state=0))
    tuned = (TunedThresholdClassifier(boosted, name).fit(X, Y) for name in ("macro_f1", "micro_f1"))
    return [
        tuned_f1_scores(Adapter(forest).fit(X, Y), Y, X_test, Y_test),
        f1_scores(Y_test, *(model.predict(X_test) for model in tuned)),
    ]


def column(X, Y, with_trees):
    n, cache = int(TRAINING_SHARE * len(Y)), {}
    (X, X_test), (Y, Y_test) = (X[:n], X[n:]), (Y[:n], Y[n:])
    models = [Plus(None, **params).fit_cached(X, Y, cache) for params in VARIANTS.values()]
    models.append(Adapter(KernelRidgeClassifier()).fit(X, Y))
    whole, *others = (tuned_f1_scores(model, Y, X_test, Y_test) for model in models)
    others += tree_scores(X, Y, X_test, Y_test) if with_trees else []
    gaps = ["{:+.1f} / {:+.1f}".format(*(scores - whole).round(1) + 0) for scores in others]
    gaps += [] if with_trees else ["", ""]
    new, old = (timed(m.fit, X, Y)[0] for m in (Plus(), Plus(without="boosting", **CODES)))
    cells = ["{:.1f} / {:.1f}".format(*whole), *gaps, f"{new / old:.2f}"]
    return [cell.replace("-", "−") for cell in cells]


columns = {name: column(X, Y, with_trees=False) for name, X, Y in real_data()}
columns |= {name: column(X, Y, with_trees=True) for name, X, Y in tables()}
labels = [*VARIANTS, "Kernel ridge, no grid", "Random forest", "Boosted trees", "Time"]
show(
    "ablation",
    "Ablation",
    "Macro-F1 / micro-F1 in %, with tuned thresholds, and then differences from the first row. One "
    "60/40 split of at most 3500 rows, so differences under about half a point are noise. The "
    "tables are synthetic, with skewed and irrelevant columns; scikit-learn's random forest and "
    "histogram boosting run on those. Time is the whole model's, as a multiple of the one with "
    "both codes and without the boosting.",
    ["", *columns],
    [list(row) for row in zip(labels, *columns.values(), strict=True)],
)
