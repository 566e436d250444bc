"""The bi-directional model with a non-linear predictor, and a decoder trained on its errors."""
