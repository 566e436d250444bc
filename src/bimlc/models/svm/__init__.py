"""Linear hinge-loss SVMs, which binary relevance and ML-LOC share."""
