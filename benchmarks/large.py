"""Peak memory on very tall and on very wide data."""

from harness import in_new_process, memory_bytes, show, timed
from synthetic import sparse_problem

from bimlc import BiDirectionalClassifier, CPLSTClassifier

TALL, WIDE = (1_000_000, 500, 1000, 20, 10), (20_000, 50_000, 100, 100, 3)
ITERATIONS = 12
CASES = [
    ("Bi-directional", BiDirectionalClassifier(max_iter=ITERATIONS, tol=0), TALL),
    ("Bi-directional", BiDirectionalClassifier(max_iter=ITERATIONS, tol=0), WIDE),
    ("CPLST", CPLSTClassifier(), WIDE),
]


def fit_and_predict(model, size):
    X, Y = sparse_problem(*size)
    fitting, _ = timed(model.fit, X, Y)
    predicting, _ = timed(model.predict, X)
    shape = "{:,} × {:,} × {:,}".format(*size)
    return [shape, f"{fitting:.0f}", f"{predicting:.1f}", f"{memory_bytes('VmHWM') / 1e9:.2f}"]


if __name__ == "__main__":
    show(
        "large",
        "Large, sparse data",
        "One thread and synthetic data, with 20 features and 10 labels in a tall row, and 100 and "
        "3 in a wide one. The memory is the whole process's, with the data and the predictions for "
        f"all rows. The bi-directional model runs {ITERATIONS} of its 50 iterations, which fill "
        "L-BFGS's memory.",
        ["Model", "Rows × features × labels", "Fit, s", "Predict, s", "Peak memory, GB"],
        [[name, *in_new_process(fit_and_predict, model, size)] for name, model, size in CASES],
    )
