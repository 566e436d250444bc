"""Time fits for release.py, with whichever bimlc is on the path. They talk in pickles."""

import pickle
import sys
import time

import bimlc

VALIDATION_ROWS = 800


def seconds_for(estimator, points, X, Y):
    """Fit the points through one cache, as a study does, and score some rows with each."""
    cache, start = {}, time.process_time()
    for point in points:
        model = getattr(bimlc, estimator)(**point).fit_cached(X, Y, cache)
        model.decision_function(X[:VALIDATION_ROWS])
    return time.process_time() - start


while sys.stdin.buffer.peek():
    pickle.dump(seconds_for(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    sys.stdout.buffer.flush()
